import { readdirSync, rmSync } from 'node:fs'
import { expect, test } from 'vitest'
import { INBOX, manualCrew } from '../support/project.ts'

const entry = (number, folder = INBOX) => `${folder}/journal/${String(number).padStart(6, '0')}.json`
const STORE = '.git/agentcrew'

/** A crew with a task that waits for its builder, and no process. */
async function crewAtRest() {
  const crew = await manualCrew()
  await crew.opened(`${await crew.add()}.build.1`)
  await crew.until('all to rest', () => !crew.processes().length)
  return crew
}

const journalCheck = async (crew) =>
  JSON.parse((await crew.run('doctor', '--json')).stdout).checks.find(({ name }) => name === 'journal')

test('a full disk gives a clear error, and loses nothing that was acknowledged', async () => {
  const crew = await crewAtRest()
  const before = crew.events()
  // With this limit no file can grow, and that needs no privilege.
  const full = (...args) => crew.exec('sh', ['-c', 'ulimit -f 0; exec agentcrew "$@"', 'sh', ...args])
  for (const args of [
    ['send', 'dev', 'Hello'],
    ['task', 'add', 'Add a till'],
    ['report', 'TASK-1.build.1', '--verdict', 'pass'],
  ]) {
    const { code, stderr } = await full(...args)
    expect({ code, stderr }).toEqual({
      code: 1,
      stderr: expect.stringMatching(/^The disk is full.*\nNothing that was acknowledged is lost.*\n$/),
    })
  }
  expect((await full('status')).stdout).toContain('TASK-1')
  expect(crew.events()).toEqual(before)
  // This has `status` mend the views, which it cannot write.
  for (const view of ['reconciled', 'status.md']) rmSync(`${crew.dir}/${INBOX}/${view}`)
  await full('status')
  expect(readdirSync(`${crew.dir}/${INBOX}`).filter((name) => /\.\d+$/.test(name))).toEqual([])
  expect(await crew.add('Add a till')).toBe('TASK-2')
  expect(await journalCheck(crew)).toMatchObject({ status: 'ok' })
})

test('with no sound copy, the way out is to start afresh', async () => {
  const crew = await crewAtRest()
  for (const folder of [INBOX, STORE]) crew.write(entry(1, folder), 'noise')
  expect((await journalCheck(crew)).fix).toContain('agentcrew stop --force --purge')
  await crew.ok('stop', '--force', '--purge')
  await crew.add('Add a till')
  expect(await crew.json('task', 'list')).toMatchObject([{ title: 'Add a till' }])
})

test('every view, and the snapshot of the state, is made again from the journal', async () => {
  const crew = await crewAtRest()
  await crew.build('TASK-1.build.1', { 'src/cart.js': 'fine\n' })
  await crew.opened('TASK-1.review.1')
  await crew.until('the timer to leave', () => !crew.processes().length)
  const views = ['status.md', 'tasks/TASK-1.md', 'TASK-1/check-v1.md', 'TASK-1/runs/TASK-1.review.1.md'].map(
    (name) => `${INBOX}/${name}`,
  )
  const texts = views.map(crew.read)
  for (const path of views) rmSync(`${crew.dir}/${path}`)
  for (const path of [`${INBOX}/snapshot.json`, `${INBOX}/reconciled`, `${STORE}/setup.json`])
    crew.write(path, '{"torn')
  await crew.ok('status')
  expect(views.map(crew.read)).toEqual(texts)
})
