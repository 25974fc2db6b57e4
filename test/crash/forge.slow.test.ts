import { expect, test } from 'vitest'
import { FEATURES } from '../../src/app/features.ts'
import { wakeRequest } from '../../src/engine/requests/waiting.ts'
import { claimJobs, dueJob } from '../../src/engine/runs/jobs.ts'
import { JobContext } from '../../src/pipeline/job.ts'
import { landWithForge } from '../../src/pulls/land.ts'
import { Crew } from '../../src/runtime/crew.ts'
import { isAlive, thisProcess } from '../../src/system/process.ts'
import { FORGES, TOKEN } from '../forges/stand-in/forge.ts'
import { expectOneDelivery, forgeCrew, SHORT, WRITES } from '../pulls/crew.ts'
import { isLong, seed } from './sound.ts'

const FAULTS = [401, 405, 409, 429, 502, 403, 'lost']
/** Opening and merging treat these apart from other refusals. */
const AT_WRITES = [405, 409, 'lost']

test.for(FORGES)(
  'on %s, faults at every call: one request, one merge, and no delivery before it',
  async (name) => {
    const crew = await forgeCrew(name, { A: {} }, { flow: SHORT })
    const { forge, requests } = crew
    forge.addIssue({ title: '[A] Build A' })
    requests.closesIssues = false
    await crew.start()
    await crew.opened('A.build.1')
    forge.token = 'a newer one'
    await crew.build('A')
    expect((await crew.asked('forge')).text).toContain('refused your login')
    await crew.until('its worker to end', () => !crew.task('A').worker)
    expect(forge.calls.filter(({ status }) => status === 401)).toHaveLength(1)
    forge.token = TOKEN

    const left = new Map()
    /** The long run has every fault at every call. In the short one, the reads share them out. */
    function faultsAt(kind) {
      if (isLong) return FAULTS
      return kind.startsWith('GET') ? [FAULTS[(left.size + seed) % FAULTS.length]] : AT_WRITES
    }
    function next({ line }) {
      const kind = line.replace(/[\da-f]{40}/, '')
      // A refusal to tidy up does not hold a delivery back, and so it would end the test early.
      const goesOn = (how) => how !== 403 || !kind.endsWith('issues/1')
      if (!left.has(kind)) left.set(kind, faultsAt(kind).filter(goesOn))
      return left.get(kind)
    }
    const always = { times: Number.POSITIVE_INFINITY }
    forge.fail(
      (call) => next(call)[0] === 'lost',
      (call) => next(call).shift() && 'drop',
      { ...always, after: true },
    )
    forge.fail(
      (call) => next(call).length,
      (call) => next(call).shift(),
      always,
    )

    // The test is the task's worker, and so needs to sit through no back-off.
    await forge.open()
    const joined = await Crew.join(crew.dir, FEATURES)
    for (let tries = 0; crew.task('A').status !== 'done'; tries++) {
      expect(tries).toBeLessThan(200)
      const job = joined.commit((d) => {
        wakeRequest(d, d.state.tasks.A)
        claimJobs(d, 'A', thisProcess(), isAlive)
        return dueJob(d.state, d.setup, d.state.tasks.A)
      })
      const context = new JobContext(joined, 'A', job)
      expect(
        await landWithForge(context, job.run).catch((error) => (context.signal.aborted ? undefined : error)),
      ).toBeUndefined()
      if (requests.of('A')?.state !== 'merged') expect(crew.task('A').commits).toEqual([])
    }
    joined.commit((d) => d.emit({ type: 'worker.ended', task: 'A' }))
    expectOneDelivery(crew)
    expect(Object.values(WRITES).filter((write) => ![...left.keys()].some((kind) => write.test(kind)))).toEqual([])
    expect([[...left.values()].flat(), crew.state().asks]).toEqual([[], {}])
  },
  600_000,
)
