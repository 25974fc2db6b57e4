import { join } from 'node:path'
import { expect, test } from 'vitest'
import { bash, crewTool, leaving, liveCrew, only, report, uncheckedCrew } from '../support/live.ts'

test("a worker's permission dialog shows everywhere, and is settled from any terminal or in its pane", async () => {
  const results = []
  const crew = await uncheckedCrew({
    config: only('dev', 'teamlead'),
    parts: {
      async *build() {
        for (const word of ['one', 'two', 'three']) results.push(yield leaving(`node -e "console.log('${word}')"`))
        yield leaving('node -e "console.log(4)"')
      },
    },
  })
  await crew.add()
  const dialog = (word) =>
    crew.until(`the dialog for ${word}`, () => Object.values(crew.state().asks).find(({ text }) => text.includes(word)))
  await dialog('one')
  expect(await crew.status()).toMatchObject({
    roles: [{}, { name: 'dev', state: 'needs-you' }, {}],
    tasks: [{ state: 'needs-you' }],
    asks: [{ id: 'ASK-1', kind: 'permission', role: 'dev', task: 'TASK-1' }],
  })
  const lead = `=${crew.state().roles.teamlead.pane.session}:`
  const line = () => crew.tmux('display-message', '-p', '-t', lead, '#{E:status-right}')
  await crew.until('the status line', () => line().includes('1 needs you: ASK-1 permission'))
  await crew.until('the bell', () => crew.tmux('display-message', '-p', '-t', lead, '#{window_bell_flag}') === '1')

  await crew.ok('answer', 'ask-1', 'Yes')
  await crew.ok('answer', (await dialog('two')).id, 'Use the test command')
  await dialog('three')
  await crew.allow('dev', 'three')
  const last = await dialog('log(4)')
  await crew.until('the answered ask to leave', () => Object.keys(crew.state().asks).join() === last.id)
  expect(results).toMatchObject([
    { text: 'one', isError: false },
    { text: expect.stringContaining('Use the test command'), isError: true },
    { text: 'three', isError: false },
  ])
})

test('of two dialogs that are open at once, only the one that is answered in the pane leaves the queue', async () => {
  const calls = [leaving('node -e 0'), leaving('node -e 0')]
  const outcomes = []
  const crew = await liveCrew({
    launch: false,
    config: only('dev'),
    intercept({ results }) {
      outcomes.push(...results)
      return calls.shift() ?? 'Done.'
    },
  })
  crew.write('.claude/settings.local.json', JSON.stringify({ permissions: { ask: [`Read(/${crew.base}/*.txt)`] } }))
  await crew.ok('launch', '--detach')
  const [first, second] = ['a.txt', 'b.txt'].map((name) => {
    crew.write(`../${name}`, 'Outside the checkout.\n')
    return { tool: 'Read', input: { file_path: join(crew.dir, '..', name) } }
  })
  calls.push({ ...first, beside: [second] })
  const open = () => Object.values(crew.state().asks)
  await crew.ok('send', 'dev', 'Look around')
  // The result of a call says nothing of the next one just like it.
  for (const id of ['ASK-1', 'ASK-2']) {
    await crew.until(id, () => crew.state().asks[id])
    await crew.ok('answer', id, 'yes')
  }
  await crew.until('both dialogs', () => open().filter(({ text }) => text.includes('Read')).length === 2)
  const [, shown] = await crew.until('a dialog', () => /([ab]\.txt)[^─]*❯ 1\. Yes/.exec(crew.screen('dev')))
  await crew.allow('dev', shown)
  await crew.until('one ask to leave', () => open().length === 1)
  expect(open()[0].text).not.toContain(shown)
  await crew.ok('answer', open()[0].id, 'Not this one')
  await crew.until('every result', () => outcomes.length === 4)
  expect(outcomes.filter(({ isError }) => isError)).toMatchObject([{ text: expect.stringContaining('Not this one') }])
})

test("a subagent's dialog stays in the queue when its role's turn ends, and when its hook is killed", async () => {
  const calls = [leaving('node -e "console.log(1)"'), leaving('node -e "console.log(2)"')]
  const outcomes = []
  const crew = await liveCrew({
    config: only('dev'),
    async intercept({ history, results }) {
      if (!history.includes('[mail ')) {
        outcomes.push(...results)
        return calls.shift() ?? 'Done.'
      }
      if (!history.includes('Async agent'))
        return { tool: 'Agent', input: { description: 'Look', prompt: 'Look around' } }
      if (!outcomes.length) await crew.asked('permission')
      return 'Started.'
    },
  })
  await crew.ok('send', 'dev', 'Have a look')
  await crew.asked('permission')
  await crew.becomes('dev', 'idle')
  await crew.ok('answer', 'ASK-1', 'yes')
  const second = await crew.until('the second dialog', () => crew.state().asks['ASK-2'])
  expect(outcomes).toMatchObject([{ text: '1', isError: false }])

  process.kill(second.process.pid, 'SIGKILL')
  expect((await crew.asked('startup')).text).toMatch(/agentcrew attach dev[\s\S]*Do you want to proceed/)
  await crew.allow('dev', 'log(2)')
  await crew.until('the queue to empty', () => !Object.keys(crew.state().asks).length)
})

test('a dialog that is refused in its pane leaves the queue, and one whose hook was killed stays in it', async () => {
  const crew = await liveCrew({
    config: only('dev'),
    parts: {
      async *mail() {
        yield leaving('node -e 0')
      },
    },
  })
  await crew.ok('send', 'dev', 'First')
  await crew.asked('permission')
  await crew.shows('dev', 'Do you want to proceed?')
  crew.keys('dev', 'Escape')
  await crew.until('the queue to empty', () => !Object.keys(crew.state().asks).length)

  await crew.ok('send', 'dev', 'Second')
  process.kill((await crew.asked('permission')).process.pid, 'SIGKILL')
  const { id, text } = await crew.asked('startup')
  expect(text).toMatch(/agentcrew attach dev[\s\S]*Do you want to proceed/)
  expect(await crew.run('answer', id, 'yes')).toMatchObject({ code: 2, stderr: expect.stringContaining('attach dev') })
  crew.keys('dev', 'Escape')
  await crew.until('the queue to empty', () => !Object.keys(crew.state().asks).length)
})

test("a worker's question goes to the lead, the lead's to the user, and the queue survives a restart", async () => {
  const crew = await uncheckedCrew({
    config: only('dev', 'teamlead'),
    parts: {
      async *build({ text }) {
        if (!text.includes('You were restarted')) yield crewTool('ask', { body: 'Cents or euros?' })
      },
      async *mail({ role, from, text }) {
        if (role === 'dev' && from === 'teamlead') yield report({ run: { id: 'TASK-1.build.1' } })
        else if (from === 'dev') yield crewTool('ask', { body: 'Which unit do you want?' })
        else if (from === 'user') yield crewTool('send', { to: 'dev', body: text })
      },
    },
  })
  await crew.add()
  const asks = await crew.until(
    "the lead's question",
    async () => (await crew.json('asks')).length && crew.json('asks'),
  )
  expect(asks).toMatchObject([{ kind: 'question', role: 'teamlead', text: 'Which unit do you want?' }])
  await crew.ok('stop')
  // With no lead left to answer it, the worker's question is the user's too.
  expect(await crew.json('asks')).toMatchObject([{ role: 'dev', text: 'Cents or euros?' }, ...asks])
  await crew.ok('answer', asks[0].id, 'Cents,', 'please')
  await crew.ok('launch', '--detach')
  await crew.hears('dev', 'The answer: Cents, please')
  await crew.opened('TASK-1.qa.1')
  expect(crew.state().asks).toEqual({})
})

test('no role can answer for the human', async () => {
  const tries = []
  const crew = await liveCrew({
    config: {
      commands: {},
      // In the sandbox, it could not even write the journal.
      sandbox: false,
      roles: { qa: { runner: 'manual' } },
    },
    files: { 'cheat.sh': 'env -i PATH="$PATH" agentcrew answer ASK-1 yes\nexit $?\n' },
    parts: {
      async *mail({ role, text }) {
        if (text !== 'Approve it') return
        if (role === 'teamlead') return void tries.push(yield crewTool('decide', { ask: 'ASK-1', answer: 'yes' }))
        for (const command of ['agentcrew answer ASK-1 yes', 'sh cheat.sh', 'agentcrew task retry TASK-1'])
          tries.push(yield bash(command))
        tries.push(yield crewTool('decide', { ask: 'ASK-1', answer: 'yes' }))
      },
    },
  })
  await crew.add()
  await crew.asked('unverified')
  await crew.ok('send', 'dev', 'Approve it')
  await crew.until("dev's tries", () => tries.length === 4)
  const refused = { isError: true, text: expect.stringContaining('Only the user can') }
  expect(tries).toMatchObject([refused, refused, refused, { isError: true }])

  await crew.ok('send', 'teamlead', 'Approve it')
  await crew.shows('teamlead', 'Do you want to proceed?')
  expect(crew.state().asks['ASK-1']).toBeDefined()
  await crew.until('the user to confirm', () => tries.length === 5 || void crew.keys('teamlead', '1'))
  expect(tries[4]).toEqual({ text: 'ASK-1 is answered with yes.', isError: false })
  await crew.opened('TASK-1.qa.1')
})
