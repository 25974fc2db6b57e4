import { expect, test } from 'vitest'
import { crewTool, gate, onCodex, only, uncheckedCrew } from '../support/live.ts'

test.each([
  ['Claude Code', only],
  ['Codex', onCodex],
])('send --wait prints the whole reply of a lead on %s, and never that to another message', async (_, roles) => {
  const gates = { first: gate(), crash: gate() }
  const parts = {
    async *mail({ text }) {
      const [word] = text.split(/\s/)
      if (word === 'limit') return { status: 400, error: 'invalid_request_error' }
      if (!gates[word]) return `Answer to ${word}.`
      yield { ...crewTool('status'), says: `Looking into ${word}.` }
      await gates[word].wait()
      return `Answer to ${word}.\n\n- é 日本`
    },
  }
  const crew = await uncheckedCrew({ config: roles('teamlead'), parts })
  const ask = (text) => crew.run('send', 'teamlead', text, '--wait')

  const first = ask('first')
  await crew.until('the lead to be at work', () => gates.first.isReached)
  await crew.until('status to say so', async () => (await crew.role('teamlead')).doing === 'status')
  const second = ask('second')
  await crew.until('the second message', () => crew.tray('teamlead', 'claimed').length)
  gates.first.open()
  expect(await first).toMatchObject({ code: 0, stdout: 'Looking into first.\n\nAnswer to first.\n\n- é 日本\n' })
  expect(await second).toMatchObject({ code: 0, stdout: 'Answer to second.\n' })

  const crashed = ask('crash')
  await crew.until(
    'the turn to be in the transcript',
    async () => gates.crash.isReached && (await crew.role('teamlead')).doing,
  )
  const killed = crew.pid('teamlead')
  process.kill(killed, 'SIGKILL')
  await crew.until('a new lead', () => crew.pid('teamlead') !== killed)
  gates.crash.open()
  expect(await crashed).toMatchObject({ code: 0, stdout: expect.stringMatching(/^Looking into crash\.\n\nAnswer to/) })

  await crew.until('the replies in the journal', () => crew.events('role.replied').length === 3)
  expect(crew.events('role.replied').map(({ text }) => `${text}\n`)).toEqual(
    (await Promise.all([first, second, crashed])).map(({ stdout }) => stdout),
  )
  expect(await ask('limit')).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('It tries again at'),
  })
})

test.each([
  ['Claude Code', only],
  ['Codex', onCodex],
])('the pane of a lead on %s greets the user with the news, which is read once they type', async (_, roles) => {
  const crew = await uncheckedCrew({ config: roles('teamlead'), launch: false })
  await crew.ok('task', 'cancel', await crew.add('Add a cart'))
  await crew.ok('launch', '--detach')
  await crew.shows('teamlead', 'TASK-1 cancelled: Add a cart')
  await crew.ok('task', 'cancel', await crew.add('Add a till'))
  // What the lead says about the end of a task is for the user too.
  await crew.until('its words on both', () => crew.events('role.replied').flatMap(({ mails }) => mails).length === 2)
  expect(crew.requests[0].system + crew.requests[0].history).toContain('TASK-1 cancelled: Add a cart')
  expect(crew.events('news.read')).toEqual([])

  await crew.type('teamlead', 'Good morning')
  await crew.shows('teamlead', 'TASK-2 cancelled: Add a till')
  await crew.until('the news to be read', async () => (await crew.status()).news.read)
})
