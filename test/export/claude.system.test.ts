import { expect, test } from 'vitest'
import { ticketCrew } from '../lanes/crew.ts'
import { bash, liveCrew, only } from '../support/live.ts'
import { manualCrew } from '../support/project.ts'
import { hostsIn } from './host.ts'

const PLUGIN = '.agent-crew/export/claude-plugin'
const delegate = (subagent_type, prompt) => ({
  tool: 'Agent',
  input: { subagent_type, prompt, description: 'Do the run', run_in_background: false },
})

test('in Claude Code, a command and the agent that it hands the run to build a ticket in its lane', async () => {
  const crew = await ticketCrew()
  crew.write('.agent-crew/agents/builder/CLAUDE.md', 'My own builder.\n')
  await crew.ok('export', 'claude')
  const main = [
    () => bash("agentcrew start --detach --until build -- 'A'"),
    () => bash("agentcrew assignment --wait 'A'"),
    () => delegate('crew-builder', 'A.build.1'),
    () => bash("agentcrew assignment --wait 'A'"),
  ]
  const builder = [
    () => bash('agentcrew assignment --no-prompt A.build.1'),
    () => ({ tool: 'Write', input: { file_path: `${crew.tree('A')}/src/cart.js`, content: 'cart\n' } }),
    () => bash("agentcrew report A.build.1 --verdict pass --body-file - <<'EOF'\nBuilt.\nEOF"),
  ]
  const host = await hostsIn(crew, async ({ role }) => (role ? builder : main).shift()?.() ?? 'Done.')
  await host.inClaude('/agentcrew-ticket-build A !`touch ran` $(touch ran)', '--add-dir', crew.base)

  expect(host.requests[0].fresh).toContain('Take one ticket through the step `build`')
  expect(host.requests[0].fresh).toMatch(/ARGUMENTS: A .*`touch ran` \$\(touch ran\)/)
  expect(crew.exists('ran')).toBe(false)
  expect(host.requests.find(({ role }) => role)).toMatchObject({
    model: expect.stringContaining('sonnet'),
    system: expect.stringContaining('My own builder.'),
  })
  expect(host.requests.at(-1).results[0].text).toContain('after build')
  expect(crew.task('A').reports.build).toMatchObject({ verdict: 'pass', body: 'Built.' })
  expect(Object.keys(crew.task('A').changes)).toEqual(['src/cart.js'])
})

test('the plugin is valid, and installs as export says, with its commands and agents', async () => {
  const crew = await manualCrew()
  const said = await crew.ok('export', 'claude', '--plugin')
  expect(crew.exists('.claude')).toBe(false)
  const calls = [{ tool: 'Skill', input: { skill: 'agentcrew:publish' } }, delegate('agentcrew:crew-qa', 'Hello')]
  const host = await hostsIn(crew, async () => calls.shift() ?? 'Done.')
  expect(await host.claude('plugin', 'validate', PLUGIN)).toMatch(/Validation passed\n/)
  for (const [, command] of said.matchAll(/^ {2}claude (.+)/gm)) await host.claude(...command.split(' '))
  await host.inClaude('/agentcrew:verify A')
  expect(host.requests[0].fresh).toContain('Run `agentcrew verify')
  expect(host.requests.find(({ role }) => role === 'qa').system).toContain('# You are QA')
  // The model has tried to start an action by itself.
  expect(host.requests[1].results).toMatchObject([
    { isError: true, text: expect.stringContaining('agentcrew:publish') },
  ])
  expect(host.sent()).not.toContain('Mirror tickets as issues')

  const version = () => JSON.parse(crew.read(`${PLUGIN}/.claude-plugin/plugin.json`)).version
  const first = version()
  crew.write('.agent-crew/agents/qa/CLAUDE.md', 'My own QA.\n')
  await crew.ok('export', 'claude', '--plugin')
  expect(version()).not.toBe(first)
})

test("the crew's own roles are offered neither the exported agents nor the commands", async () => {
  const crew = await liveCrew({ config: only('dev'), launch: false })
  await crew.ok('export', 'claude')
  const said = await crew.ok('export', 'claude', '--plugin')
  for (const [, command] of said.matchAll(/^ {2}claude (.+)/gm)) {
    expect(await crew.exec('claude', command.split(' '))).toMatchObject({ code: 0 })
  }
  crew.write('.claude/agents/mine.md', '---\nname: mine\ndescription: An agent of my own.\n---\nHelp.\n')
  await crew.ok('launch', '--detach')
  await crew.add()
  await crew.opened('TASK-1.review.1')
  const seen = JSON.stringify(crew.requests)
  expect(seen).toContain('An agent of my own.')
  expect(seen.match(/.{30}(crew-(dev|qa|teamlead):|agentcrew[-:]start).{30}/g)).toBeNull()
})
