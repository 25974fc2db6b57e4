// Sweeps that deliver through the forge, with no `tracker` block.
import { expect, test } from 'vitest'
import { withRequests } from '../pulls/stand-in/requests.ts'
import { trackedCrew } from './trackers.ts'

async function sweptOn(forge, ...flags) {
  const crew = await trackedCrew(forge, { config: { tracker: null, delivery: { forge, ci_wait_seconds: 0 } } })
  const requests = withRequests(crew.tracker.forge)
  crew.tracker.file()
  const pass = crew.run('sweep', '--json', ...flags)
  await crew.say('ISSUE-1.triage.1', 'pass', 'Count the quantity.')
  await crew.fix('ISSUE-1')
  return { ...crew, requests, sweepReport: JSON.parse((await pass).stdout) }
}

test('a supervised pass leaves one open request, and the pass after its merge completes the issue', async () => {
  const crew = await sweptOn('github')
  expect(crew.sweepReport).toMatchObject({
    ok: true,
    issues: [{ result: 'ready', request: expect.stringContaining('/pull/') }],
  })
  expect(crew.requests.of('ISSUE-1').body).toContain('Closes #1')
  expect(crew.processes()).toEqual([])
  expect(JSON.parse((await crew.clone()('sweep', '--json')).stdout)).toMatchObject({ ok: true, issues: [] })
  crew.requests.merge(crew.requests.of('ISSUE-1'))
  expect((await crew.json('sweep')).issues).toMatchObject([{ result: 'done' }])
  expect(crew.tracker.issues()[0]).toMatchObject({ isOpen: false, labels: ['crew:done'] })
})

test('an autonomous pass merges, and closes the issue', async () => {
  const crew = await sweptOn('gitlab', '--autonomous')
  expect(crew.sweepReport).toMatchObject({ ok: true, issues: [{ result: 'done' }] })
  expect(crew.tracker.forge.git('show', 'main:src/ISSUE-1.js')).toBe('fixed')
  expect(crew.tracker.issues()).toMatchObject([{ isOpen: false, comments: [expect.stringContaining('Merged in')] }])
})
