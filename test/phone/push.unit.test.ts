import { expect, test } from 'vitest'
import { ASK_LABELS } from '../../src/engine/state/ask-labels.ts'
import { fingerprintOf } from '../../src/engine/state/changes.ts'
import { grantFor } from '../../src/engine/tasks/allowances.ts'
import { grantToRun } from '../../src/engine/tasks/checks.ts'
import { asksToRelay } from '../../src/phone/asks.ts'
import { pushFor, sign } from '../../src/phone/push.ts'
import { answersTopicOf, isGuessable, parseTopic } from '../../src/phone/topic.ts'
import { adding, quickWorld, world } from '../engine/world.ts'

const pushOf = (ask, w = world()) => pushFor(w, { id: 'ASK-1', since: 1, text: 'May I?', ...ask }, 'key')
const buttonsOf = (ask) => pushOf(ask).buttons.map(({ label }) => label)
const HOST = { key: 'hosts', value: 'example.com' }

test.each([
  ['a command outside the sandbox, or a push', { kind: 'permission' }, ['Refuse']],
  ['a host for a hook', { kind: 'approval', grants: ['landing:1', grantFor(HOST)] }, ['Give up']],
  ['a host for the set-up', { kind: 'workspace', grants: [grantFor(HOST)], allowances: [HOST] }, ['Leave the files']],
  ["a ticket's command", { kind: 'approval', grants: [grantToRun('make')] }, ['Give up']],
  ["a stranger's commits", { kind: 'approval', grants: ['head:abc'] }, ['Give up']],
  ['more drafts than fit', { kind: 'drafts', text: 'TASK-2: Add a cart\n'.repeat(200) }, ['Give up']],
  ['a long question', { kind: 'question', text: 'I found this.\nShall I delete it?' }, []],
  ['a dialog', { kind: 'startup' }, []],
  ['a short question', { kind: 'question' }, ['Yes', 'No']],
  ['a merge', { kind: 'merge', grants: ['merge:1'] }, ['Merge it', 'Give up']],
  ['a failed step', { kind: 'failed' }, ['Try again', 'Give up']],
])('the buttons for %s', (_, ask, labels) => expect(buttonsOf(ask)).toEqual(labels))

test('only the asks that code writes from titles and numbers are sent past their first line', () => {
  const isWhole = (kind) => pushOf({ kind, text: 'Try again?\nOUTPUT', grants: [] }).message.includes('OUTPUT')
  expect(Object.keys(ASK_LABELS).filter(isWhole).sort()).toEqual(
    'budget chatter children closed drafts merge runaway'.split(' '),
  )
})

test('a step names its files and the findings that a yes accepts, and quotes none of their lines', () => {
  const w = quickWorld()
  w.setup.flows.signed.steps.splice(1, 1)
  w.setup.flows.signed.steps[1].stage = 'sign'
  w.add({ flow: 'signed' })
  const changes = adding('1', 'cart.test.js')
  w.finish('TASK-1.build-dev.1', 'pass', { changes })
  const findings = [{ id: 'f1', kind: 'test-skipped', paths: ['cart.test.js'], text: 'test.skip("the total")' }]
  w.state.tasks['TASK-1'].checked = { proof: { fingerprint: fingerprintOf(changes), findings } }
  w.handOut('TASK-1.sign.1')

  const [ask] = w.asks()
  const { message, buttons } = pushOf(ask, w)
  expect(ask.text).toMatch(/It changes:\n- cart\.test\.js.*test\.skip/s)
  expect(message).toContain('It changes:\n- cart.test.js\nA yes accepts these findings:\n- test-skipped: cart.test.js')
  expect([message.includes('test.skip'), buttons.length]).toEqual([false, 2])

  expect(asksToRelay(w)).toEqual([ask])
  w.emit({ type: 'crew.stopped' })
  expect(asksToRelay(w)).toEqual([])
})

test.each(['€', '"', '\u0001', '😀'])("a text of many %j stays within ntfy's limits", (character) => {
  const push = pushOf({ kind: 'drafts', text: `x${character.repeat(9000)}x` })
  expect([Buffer.byteLength(push.message) < 4096, Buffer.byteLength(JSON.stringify(push)) < 7000]).toEqual([true, true])
  expect(push.message.isWellFormed()).toBe(true)
})

test('an ask that has the id of one before a purge has other secrets', () => {
  expect(sign('key', { id: 'ASK-1', since: 1 }, 'yes')).not.toBe(sign('key', { id: 'ASK-1', since: 2 }, 'yes'))
})

test.each([
  ['alerts', true],
  ['my-super-secret-agentcrew-topic-2026', true],
  ['MySuperSecretAgentCrewTopic2026', true],
  ['john-5551234567-19840312', true],
  ['abcdefghijklmnopqrstuvwxyz0123456789', true],
  ['x7Kq'.repeat(10), true],
  ['x7Kq2ZpR9vTb4LmW', false],
  ['3f2b8c1e-9d47-4a6b-b0e5-7c1d92f8a364', false],
  ['crew-9f86d081884c7d659a2feaa0c55ad015', false],
])('%s could be guessed: %s', (name, guessable) => expect(isGuessable(name)).toBe(guessable))

test('an address is read as people type it, and a server alone gets a new topic', () => {
  for (const typed of ['https://push.example/shop', ' push.example/shop/\n', 'HTTPS://Push.Example:443/shop'])
    expect(parseTopic(typed)).toEqual({ server: 'https://push.example', name: 'shop' })
  expect(parseTopic('push.example').name).toMatch(/^crew-[\da-f]{32}$/)
  expect(answersTopicOf({ name: 'x'.repeat(64) })).toHaveLength(64)
})

test.each([
  ['shop', 'not the address'],
  ['http://push.example/shop', 'https'],
  ['https://me:word@push.example/shop', 'only a server and a topic'],
  ['https://push.example/shop?auth=abc', 'only a server and a topic'],
  ['https://push.example/one,two', 'letters, digits'],
])('%s is refused', (typed, reason) => expect(() => parseTopic(typed)).toThrow(reason))
