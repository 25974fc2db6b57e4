// Adds this release's project to frozen/: real agents deliver ticket A, and the power fails while B is in review.
import { writeFileSync } from 'node:fs'
import { homedir, tmpdir } from 'node:os'
import { expect, test } from 'vitest'
import manifest from '../../package.json' with { type: 'json' }
import { ticketFiles } from '../lanes/crew.ts'
import { powerCut } from '../processes/machine.ts'
import { gate, liveCrew, report } from '../support/live.ts'
import { freeze } from './ice.ts'

const FLOW = `# The shop's own flow.
workspace: worktree
steps:
  - { name: build, role: builder }
  - { name: check, action: check, on_fail: { goto: build, max: 1 } }
  - { name: review, role: reviewer, judge: true, on_fail: { goto: build, max: 1 } }
  - { name: sign-off, role: human }
  - { name: land, action: land }
`

test('freeze a project', async () => {
  const review = gate()
  const crew = await liveCrew({
    config: { version: 1, preset: 'three-agent' },
    files: {
      '.agent-crew/flows/signed.yaml': FLOW,
      ...ticketFiles({ A: { flow: 'signed' }, B: { flow: 'signed', needs: ['A'] } }),
    },
    parts: {
      async *review(cue) {
        if (cue.run.task === 'B') await review.wait()
        yield report(cue)
      },
    },
  })
  await crew.ok('start', '--autonomous')
  await crew.ok('answer', (await crew.asked('step')).id, 'yes')
  await crew.until('the review of B', () => review.isReached)
  // Mail to a stopped role waits. Its pane is the last, so another session keeps the server for the power cut.
  crew.tmux('new-session', '-d', 'cat')
  await crew.ok('stop', 'architect')
  await crew.ok('send', 'architect', 'Prices are in cents.')
  await powerCut(crew)
  expect(crew.tray('architect', 'new')).not.toEqual([])

  const text = `${JSON.stringify(freeze(crew), null, 2)}\n`
  const ownPaths = [tmpdir(), homedir(), process.cwd()].map((path) => `${path}/`)
  expect(
    text.split(/\s|\\n/).filter((word) => ownPaths.some((path) => word.includes(path) && !word.includes('/FROZEN/'))),
  ).toEqual([])
  // What a release has frozen is never made again.
  writeFileSync(`${import.meta.dirname}/frozen/${manifest.version}.json`, text, { flag: 'wx' })
})
