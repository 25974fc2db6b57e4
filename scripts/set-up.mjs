// node scripts/set-up.mjs [demo|test]. With no argument it installs only the dependencies.
import { needClients, needForgeTools } from './forge-tools.mjs'
import { needAgents, needDependencies, needPrograms } from './prerequisites.mjs'

// The tests start roles under fish, complete in zsh, try the macOS way to find who holds a port, and open the dashboard in a browser.
const PROGRAMS = {
  demo: ['git', 'tmux', 'bash', 'ps'],
  test: ['git', 'tmux', 'bash', 'ps', 'fish', 'zsh', 'lsof', 'chromium'],
}
const programs = PROGRAMS[process.argv[2]]

needDependencies()
if (programs) {
  needPrograms(programs)
  needAgents()
}
if (process.argv[2] === 'test') {
  needClients()
  needForgeTools()
}
