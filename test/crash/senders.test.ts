import { expect, test } from 'vitest'
import { liveCrew, only } from '../support/live.ts'
import { isLong } from './sound.ts'

const SENDERS = [...'ABCDEFGH']
const each = isLong ? 125 : 10

test(`${SENDERS.length * each} messages from 8 concurrent senders arrive once each, in each sender's order`, async () => {
  const crew = await liveCrew({ config: only('dev') })
  const lettersOf = (sender) => Array.from({ length: each }, (_, index) => `From ${sender}, number ${index}.`)
  await Promise.all(
    SENDERS.map(async (sender) => {
      for (const letter of lettersOf(sender)) await crew.ok('send', 'dev', letter)
    }),
  )
  const heard = () => crew.requests.flatMap(({ fresh }) => fresh.match(/From \w, number \d+\./g) ?? [])
  await crew.until('every receipt', () => crew.tray('dev', 'delivered').length === SENDERS.length * each)
  await crew.until('the last to be heard', () => heard().length >= SENDERS.length * each)
  for (const sender of SENDERS) expect(heard().filter((letter) => letter[5] === sender)).toEqual(lettersOf(sender))
}, 1_800_000)
