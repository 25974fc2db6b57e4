// Tasks that are put away must be all that they were, whatever becomes of the files that keep them.
import { readdirSync, rmSync } from 'node:fs'
import { expect, test, vi } from 'vitest'
import { apply, emptyState } from '../../src/engine/state/apply.ts'
import { recentTasks } from '../../src/engine/state/task-archive.ts'
import { Journal } from '../../src/inbox/journal.ts'
import { finishTasks } from '../bench/history.ts'
import { INBOX, manualCrew } from '../support/project.ts'

async function withLongPast() {
  const crew = await manualCrew({ config: { delivery: { lanes: 1 } } })
  await crew.add('Given up long ago')
  await crew.opened('TASK-1.build.1')
  await crew.ok('task', 'cancel', 'TASK-1')
  await crew.parked()
  await crew.until('all to rest', () => !crew.processes().length)
  finishTasks(crew.dir, 120)
  const read = () => new Journal(crew.dir).read().state
  expect(recentTasks(read()).length).toBeLessThan(60)
  const expectWholeFold = () => {
    const whole = emptyState()
    for (const event of crew.events()) apply(whole, event)
    expect(JSON.stringify(read())).toBe(JSON.stringify(whole))
  }
  return { ...crew, expectWholeFold }
}

test('an old task is listed, costed, needed and retried like any other, and no number is used twice', async () => {
  const crew = await withLongPast()
  crew.expectWholeFold()
  expect((await crew.json('task', 'list')).map(({ id }) => id).slice(0, 3)).toEqual(['TASK-1', 'OLD-1', 'OLD-2'])
  expect((await crew.json('cost')).tasks['OLD-1'].tokens).toBe(50)
  await crew.ok('task', 'retry', 'task-1', 'With care')
  await crew.opened('TASK-1.build.2')
  expect(await crew.add('New', '--needs=OLD-3')).toBe('TASK-2')
  expect((await crew.status()).tasks).toMatchObject([
    { id: 'TASK-1' },
    { waits_for: expect.stringContaining('a free lane') },
  ])
  await crew.until('all to rest', () => !crew.processes().length)
  crew.expectWholeFold()
})

test("a task's history is whole, and is shown without reading what came before or after the task", async () => {
  const crew = await withLongPast()
  await crew.opened(`${await crew.add('New')}.build.1`)
  await crew.until('all to rest', () => !crew.processes().length)
  const journal = new Journal(crew.dir)
  for (const task of ['TASK-1', 'OLD-1', 'OLD-120', 'TASK-2'].map((id) => crew.state().tasks[id])) {
    expect(journal.eventsOf(task)).toEqual(crew.events().filter((event) => event.task === task.id))
  }
  const reads = vi.spyOn(journal, 'entry')
  journal.eventsOf(crew.state().tasks['OLD-1'])
  expect(reads.mock.calls.length).toBeLessThan(30)
  crew.write(`${INBOX}/journal/000002.json`, 'torn')
  expect(await crew.ok('task', 'show', 'TASK-2')).toMatch(
    /added by user\n.*works on ticket\/TASK-2.*\n.*TASK-2.build.1 given to dev/,
  )
})

test('a batch of old tasks that is lost or altered is made again from the journal', async () => {
  const crew = await withLongPast()
  const file = `${INBOX}/past/${readdirSync(`${crew.dir}/${INBOX}/past`)[0]}`
  const text = crew.read(file)
  const damages = [() => rmSync(`${crew.dir}/${file}`), () => crew.write(file, text.replace('Look at', 'Peer at'))]
  for (const damage of damages) {
    const before = await crew.json('task', 'list')
    damage()
    expect(await crew.json('task', 'list')).toEqual(before)
    await crew.add()
    expect(crew.read(file)).toBe(text)
    await crew.opened('TASK-2.build.1')
  }
})
