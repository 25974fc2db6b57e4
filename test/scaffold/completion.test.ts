import { expect, test } from 'vitest'
import { manualCrew } from '../support/project.ts'

const CASES = {
  ta: ['task'],
  'task c': ['cancel'],
  'task add --fl': ['--flow'],
  'launch --d': ['--detach'],
  'events -f': ['-f'],
  'launch -d q': ['qa'],
  'task add x --flow on': ['onboarding'],
  'task show ': ['TASK-1'],
  'export cu': ['cursor'],
  'init --preset s': ['spec'],
  'send d': ['dev'],
  'trigger o': ['off', 'on'],
  'report --verdict pass T': ['TASK-1.build.1'],
}

/** What each shell makes of a line, with the script that the command prints. */
const ASK = {
  bash: `eval "$(agentcrew completion bash)"; read -ra COMP_WORDS <<<"agentcrew $LINE"; [[ $LINE == *' ' ]] && COMP_WORDS+=('')
    COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _agentcrew; printf '%s\\n' "\${COMPREPLY[@]}"`,
  fish: 'agentcrew completion fish | source; complete -C "agentcrew $LINE"',
  zsh: `compdef() { :; }; _describe() { print -rl -- \${\${(P)2}%%:*}; }; source <(agentcrew completion zsh)
    words=(agentcrew "\${(@s: :)LINE}"); CURRENT=$#words; _agentcrew`,
}

test.each(Object.keys(ASK))('%s completes commands, flags, roles and ids, and a title stays text', async (shell) => {
  const crew = await manualCrew()
  await crew.add('$(touch hit) `touch hit`')
  for (const [line, expected] of Object.entries(CASES)) {
    const { stdout, stderr } = await crew.exec(shell, ['-c', ASK[shell]], { env: { LINE: line } })
    expect(stdout.match(/^\S+/gm)?.sort(), line + stderr).toEqual(expected)
  }
  expect(crew.exists('hit')).toBe(false)
})
