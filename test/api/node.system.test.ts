import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { expect, test } from 'vitest'
import { identityEnv } from '../../src/system/identity.ts'
import { forever, headlessCrew } from '../headless/crew.ts'
import { manualCrew } from '../support/project.ts'
import { apiProgram, started } from './program.ts'

const TYPED = `import { BadInput, createWatcher, type EventOf, openProject, type Snapshot } from 'agentcrew/api'

const project = await openProject()
const watcher = createWatcher(project)
const costs: number[] = []
watcher.on('run.complete', ({ cost, verdict }) => costs.push(verdict === 'pass' ? cost.tokens : -1))
// @ts-expect-error There is no such event.
watcher.on('run.finished', () => {})
// @ts-expect-error A run that starts has no cost.
watcher.on('run.started', ({ cost }) => cost)

const heard = new Promise((resolve) => watcher.on('task.ended', resolve))
const { id } = await project.addTask({ title: 'Look', flow: 'look' })
await project.report(\`\${id}.look.1\`, { verdict: 'pass' })
let ended: EventOf<'task.ended'> | undefined
for await (const event of watcher) {
  if (event.type === 'task.ended') ended = event
  if (ended) break
}
await heard
watcher.close()
const snapshot: Snapshot = await project.snapshot()
// @ts-expect-error A task needs a title.
const refusal = await project.addTask({}).catch((error: unknown) => error instanceof BadInput)
console.log(JSON.stringify([costs, ended?.outcome, snapshot.tasks[0]?.state, refusal]))
`

test('a strict TypeScript project compiles against the tarball with no other types, and its program ends by itself', async () => {
  const look = 'workspace: none\nsteps: [{ name: look, role: qa }]\n'
  const crew = await manualCrew({ files: { '.agent-crew/flows/look.yaml': look } })
  const { folder, write } = apiProgram(crew)
  write('main.mts', TYPED)
  write('tsconfig.json', JSON.stringify({ compilerOptions: { module: 'nodenext', strict: true, types: [] } }))
  const compiled = await crew.exec('node', [resolve('node_modules/typescript/bin/tsc')], { cwd: folder })
  expect(compiled).toMatchObject({ code: 0, stdout: '' })
  expect(await crew.exec('node', [`${folder}/main.mjs`])).toMatchObject({
    code: 0,
    stdout: '[[0],"done","done",true]\n',
  })
})

test('a program takes a task through a failure, an answer, a cancel and a retry to its commit', async () => {
  const crew = await manualCrew()
  const { detail, diff, artifact, log, states } = await apiProgram(crew).evaluate(`
    const { writeFileSync } = await import('node:fs')
    const watcher = api.createWatcher(project)
    const seen = async (test) => { for await (const event of watcher) if (test(event)) return event }
    const report = async (run, report) => {
      await seen((event) => event.type === 'run.dispatched' && event.run === 'TASK-1.' + run)
      return project.report('TASK-1.' + run, { verdict: 'pass', ...report })
    }
    await project.addTask({ title: 'Add a cart', body: '## Acceptance\\n- [ ] It holds tea' })
    const states = [(await report('build.1', { verdict: 'blocked' })).state]
    await project.answer('ASK-1', 'yes')
    await seen((event) => event.type === 'run.dispatched' && event.run === 'TASK-1.build.2')
    states.push((await project.cancelTask('task-1')).state, (await project.retryTask('TASK-1')).state)
    await seen((event) => event.type === 'run.dispatched' && event.run === 'TASK-1.build.3')
    writeFileSync((await project.task('TASK-1')).worktree + '/src/cart.js', 'cart\\n')
    await report('build.3', { body: 'Built.', files: ['src/cart.js'] })
    for (const run of ['review.1', 'qa.1']) await report(run, { acceptance: [{ met: true, evidence: run }] })
    await seen(({ type, outcome }) => type === 'task.ended' && outcome === 'done')
    return {
      states,
      detail: await project.task('TASK-1'),
      diff: await project.diff('TASK-1'),
      artifact: await project.artifact('TASK-1', 'result-v3.md'),
      log: await project.log('TASK-1.check.1'),
    }`)
  expect(states).toEqual(['needs-you', 'cancelled', 'running'])
  expect(detail.acceptance).toEqual([{ text: 'It holds tea', met: true, evidence: 'qa.1', run: 'TASK-1.qa.1' }])
  expect(detail.attempts.map(({ step, state, verdict }) => `${step} ${verdict ?? state}`).join()).toBe(
    'build blocked,build withdrawn,build pass,check pass,review pass,qa pass,land pass',
  )
  expect(diff.patch).toMatch(/^diff --git a\/src\/cart\.js.*\+cart$/s)
  expect([artifact, log.lines[0], crew.committed()]).toEqual(['Built.', '$ sh test.sh', ['src/cart.js']])
})

test("a role's program cannot decide for the user", async () => {
  const crew = await manualCrew()
  await crew.add()
  await crew.report('TASK-1.build.1', 'blocked')
  const calls = ["answer('ASK-1', 'yes')", "retryTask('TASK-1')", "addTask({ title: 'x' })", 'stop()', 'launch()']
  const body = `return Promise.all([${calls.map((call) => `project.${call}.catch((error) => error.message)`)}])`
  const refusals = await apiProgram(crew).evaluate(body, identityEnv(crew.dir, 'dev'))
  expect(refusals).toEqual(calls.map(() => expect.stringContaining('Only the user can')))
  expect((await crew.exec('agentcrew', ['ui'], { env: identityEnv(crew.dir, 'dev') })).code).toBe(2)
})

test('a program runs any other command, and bad usage is thrown', async () => {
  const crew = await manualCrew()
  const [roles, refusal] = await apiProgram(crew).evaluate(`return [
    await project.command(['roles', '--json']),
    await project.command(['rolls']).catch((error) => [error instanceof api.BadInput, error.message]),
  ]`)
  expect(JSON.parse(roles.stdout)).toEqual(await crew.json('roles'))
  expect(refusal).toEqual([true, expect.stringContaining("unknown command 'rolls'")])
})

test('the example dispatches and follows a run, and kills one on Ctrl-C', async () => {
  const crew = await headlessCrew({
    parts: {
      async *dev() {
        yield await forever()
      },
    },
  })
  const example = apiProgram(crew).write('dispatch.mjs', readFileSync('examples/api/dispatch.mjs', 'utf8'))
  expect(await crew.exec('node', [example, 'qa', 'Look around.'])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(
      /- process\.started\n.*RUN-1\.qa\.1 is done, after [1-9]\d* tokens\.\nqa says pass\./s,
    ),
  })
  const stuck = started(crew, 'node', example, 'dev', 'Never end.')
  await crew.until('it to run', () => stuck.lines.includes('- process.running'))
  expect(await stuck.kill('SIGINT')).toEqual([1, null])
  expect(stuck.lines).toContainEqual(expect.stringContaining('RUN-2.dev.1 is killed'))
  await crew.quiet()
})
