import { expect, test } from 'vitest'
import { liveCrew, only } from '../support/live.ts'
import { isLong } from './sound.ts'

const SENDERS = [...'ABCDEFGH']
const each = isLong ? 125 : 3

test(`${SENDERS.length * each} messages from 8 concurrent senders arrive once each, in each sender's order`, async () => {
  const crew = await liveCrew({ config: only('dev') })
  const lettersOf = (sender) => Array.from({ length: each }, (_, index) => `From ${sender}, number ${index}.`)
  await Promise.all(
    SENDERS.map(async (sender) => {
      for (const letter of lettersOf(sender)) expect(await crew.run('send', 'dev', letter)).toMatchObject({ code: 0 })
    }),
  )
  const heard = () => crew.requests.flatMap(({ fresh }) => fresh.match(/From \w, number \d+\./g) ?? [])
  await crew.until('every receipt', () => crew.tray('dev', 'delivered').length === SENDERS.length * each)
  await crew.until('the last to be heard', () => heard().length >= SENDERS.length * each)
  for (const sender of SENDERS) expect(heard().filter((letter) => letter[5] === sender)).toEqual(lettersOf(sender))
}, 1_800_000)

// Claude Code has a cap on how often its Stop hook may wake it in a row.
const wakes = isLong ? 50 : 12

test(`${wakes} wakes in a row reach a real role, and then the idle crew has nothing running that could call the model`, async () => {
  const crew = await liveCrew({ config: only('dev') })
  const words = Array.from({ length: wakes }, (_, index) => `Wake ${index}.`)
  for (const [index, word] of words.entries()) {
    await crew.ok('send', 'dev', word)
    await crew.until(`turn ${index} to end`, () => crew.events('role.idle').length > index)
  }
  await crew.until(
    'the timer to leave',
    () => !crew.processes().some(({ command }) => command.includes('background.js')),
  )
  expect(crew.heard('dev')).toEqual(words)
  expect(crew.requests).toHaveLength(wakes)
  expect(crew.tray('dev', 'delivered')).toHaveLength(wakes)
}, 400_000)
