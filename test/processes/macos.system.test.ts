import { resolve } from 'node:path'
import { expect, test } from 'vitest'
import { bash, liveCrew, only, report } from '../support/live.ts'
import { isRunning, processesOf, SETSID } from '../support/processes.ts'
import { remains, replaced, signal } from './machine.ts'

test('with ps in the place of /proc, a role is revived, a task lands, and stop ends a daemon', async () => {
  const crew = await liveCrew({
    launch: false,
    config: { ...only('dev'), sandbox: false },
    files: { 'leave.sh': `${SETSID} node -e 'setTimeout(() => {}, 6e5)' >/dev/null 2>&1 & echo $! >../daemon\n` },
    parts: {
      async *build(cue, { edit }) {
        yield bash('sh leave.sh')
        yield* edit('src/cart.js', 'cart\n')
        yield report(cue)
      },
    },
  })
  crew.env.NODE_OPTIONS = `--require ${JSON.stringify(resolve('test/processes/as-on-macos.cjs'))}`
  await crew.ok('launch', '--detach')
  const first = crew.pid('dev')
  signal(first)
  const pid = await replaced(crew, 'dev', first)
  expect(crew.state().roles.dev.process.started).toMatch(/\d\d:\d\d:\d\d \d{4}$/)
  const isDev = (found) => found.pid === pid
  expect(processesOf(crew.dir, false).find(isDev)).toMatchObject({
    role: 'dev',
    command: expect.stringContaining('claude'),
  })

  await crew.add()
  for (const run of ['TASK-1.review.1', 'TASK-1.qa.1']) {
    await crew.opened(run)
    await crew.ok('report', run, '--verdict', 'pass')
  }
  await crew.ended()
  await crew.parked()
  expect([crew.committed(), isRunning(crew.read('../daemon'))]).toEqual([['src/cart.js'], true])
  await crew.ok('stop')
  expect([await remains(crew), isRunning(crew.read('../daemon')), crew.errors()]).toEqual([[], false, ''])
})
