import { expect } from 'vitest'

export const isLong = Boolean(process.env.LONG_RUN)

/** Whatever was killed: each task has landed once, each step has one verdict, and `stop` leaves no process. */
export async function expectSound(crew, tasks) {
  const trailers = crew.git('log', '--format=%(trailers:key=Crew-Task,valueonly)').split('\n').filter(Boolean)
  expect(trailers.sort()).toEqual([...tasks].sort())
  for (const task of tasks) {
    const [commit] = crew.state().tasks[task].commits
    expect(crew.committed(commit)).toEqual([`src/${task}.js`])
  }
  for (const type of ['run.started', 'run.dispatched', 'run.complete']) {
    const runs = crew.events(type).map(({ run }) => run)
    expect(runs, type).toEqual([...new Set(runs)])
  }
  expect(crew.events().map(({ seq }) => seq)).toEqual(crew.events().map((_, index) => index + 1))
  await crew.ok('stop')
  for (const { task, artifact, body } of crew.events('run.complete'))
    expect(crew.artifact(artifact, task)).toBe(`${body}\n`)
  expect(JSON.parse(crew.read('.agent-crew/.inbox/status.md')).phase).toBe('batch_done')
  expect(crew.git('status', '--porcelain')).toBe(' M package.json')
  expect(await crew.exec('git', ['fsck', '--strict', '--no-dangling'])).toEqual({ code: 0, stdout: '', stderr: '' })
  await crew.until('every process to be gone', () => !crew.processes().length)
}

/** A change of the user's own, which no commit may take and no crash may lose. */
export function dirty(crew) {
  crew.write('package.json', `${crew.read('package.json')}\n`)
}
