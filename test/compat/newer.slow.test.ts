// What a newer release has stored is refused, and stays as it is.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { HASHES_FILE, hashOf } from '../../src/setup/scaffold/hashes.ts'
import { identityEnv } from '../../src/system/identity.ts'
import { apiProgram, dashboard } from '../api/program.ts'
import { ticketCrew } from '../lanes/crew.ts'
import { CONFIG, INBOX, manualCrew } from '../support/project.ts'
import { until } from '../support/sandbox.ts'
import { asRole, installed, mcpClient } from './doors.ts'

const FLOW = '.agent-crew/flows/default.yaml'
const MAIL = `${INBOX}/mail/format.json`
const entry = (number) => `${INBOX}/journal/${String(number).padStart(6, '0')}.json`

const refusal = (format, file) => ({
  message: `${file} has version 2 of the ${format} format, and this agentcrew reads up to version 1.`,
  next: 'Upgrade agentcrew. The file is left as it is.',
})
const textOf = ({ message, next }) => `${message}\n${next}\n`

/** Every file of the crew's, but for the log of failures. */
const stored = (crew) =>
  Object.fromEntries(
    readdirSync(join(crew.dir, '.agent-crew'), { recursive: true })
      .map((path) => `.agent-crew/${path}`)
      .filter((path) => !path.endsWith('errors.log') && statSync(join(crew.dir, path)).isFile())
      .map((path) => [path, crew.read(path)]),
  )

const atRest = (crew) =>
  until('the timer to leave', () => crew.processes().every(({ role }) => role !== 'crew'), 20_000)

async function busyCrew() {
  const crew = await manualCrew()
  await crew.opened(`${await crew.add()}.build.1`)
  await crew.ok('send', 'dev', 'Hello')
  await atRest(crew)
  return crew
}

/** The installed package, as it will be once the version of `format` has risen. */
function nextRelease(crew, format) {
  const copy = join(crew.base, 'next')
  cpSync(installed(), copy, { recursive: true })
  for (const name of readdirSync(join(copy, 'dist')).filter((name) => name.endsWith('.js'))) {
    const file = join(copy, 'dist', name)
    writeFileSync(file, readFileSync(file, 'utf8').replace(new RegExp(`(?<=VERSIONS = \\{[^}]*${format}: )1`), '2'))
  }
  return async (...args) =>
    expect(await crew.exec('node', [join(copy, 'dist/cli.js'), ...args])).toMatchObject({ code: 0 })
}

async function expectRefusal(crew, expected, commands) {
  for (const args of commands) {
    expect(await crew.run(...args), args.join(' ')).toMatchObject({ code: 1, stderr: textOf(expected) })
  }
  const { code, stdout } = await crew.run('doctor', '--json')
  expect(code).toBe(1)
  expect(JSON.parse(stdout).checks).toContainEqual(
    expect.objectContaining({ status: 'fail', detail: expected.message, fix: expected.next }),
  )
}

const COMMANDS = [
  ['status', '--json'],
  ['task', 'add', 'More'],
  ['launch', '--detach'],
  ['init', '--yes'],
  ['sync', '--force'],
  ['ui', '--port=0'],
  ['stop', '--force', '--purge'],
]

/** Each has the next release write the format, and gives the file that tells. */
const NEWER = {
  async config(crew, next) {
    crew.write(CONFIG, `version: 2\n${crew.read(CONFIG)}`)
    await next('sync')
    crew.write(CONFIG, `${crew.read(CONFIG)}unheard_of: !new tag\n`)
    return CONFIG
  },
  async flow(crew, next) {
    crew.write(FLOW, `version: "2"\n${crew.read(FLOW)}`)
    await next('sync')
    crew.write(FLOW, `${crew.read(FLOW)}unheard_of: true\n`)
    return FLOW
  },
  async journal(crew, next) {
    const first = readdirSync(join(crew.dir, INBOX, 'journal')).length + 1
    await next('send', 'dev', 'News')
    return entry(first)
  },
  async mail(_crew, next) {
    await next('send', 'dev', 'News')
    return MAIL
  },
}

test.each(Object.keys(NEWER))('a newer %s is refused at every door, and no file changes', async (format) => {
  const crew = await busyCrew()
  const [server, agent] = await Promise.all([dashboard(crew), mcpClient(crew, 'teamlead')])
  const expected = refusal(format, await NEWER[format](crew, nextRelease(crew, format)))
  await atRest(crew)
  const before = stored(crew)

  for (const answer of [await server.get('/snapshot'), await server.post('/tasks', { title: 'More' })]) {
    expect(answer).toMatchObject({ status: 409, json: { error: expected } })
  }
  // A process that runs already goes by the setup that it has, and reads no config.
  if (format === 'journal' || format === 'mail') {
    expect(await agent.callTool({ name: 'send', arguments: { to: 'dev', body: 'More' } })).toMatchObject({
      isError: true,
      content: [{ text: textOf(expected).trim() }],
    })
  }
  await expect(apiProgram(crew).evaluate('')).rejects.toThrow(expected.message)
  for (const program of ['signal', 'brief', 'permission', 'mcp', 'relay']) {
    expect(await asRole(crew, 'dev', program), program).toMatchObject({ code: 1, stderr: textOf(expected) })
  }
  const edit = { tool_name: 'Write', tool_input: { file_path: join(crew.dir, 'src/cart.js') }, cwd: crew.dir }
  expect(await asRole(crew, 'dev', 'guard', edit)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(expected.message),
  })
  await expectRefusal(crew, expected, COMMANDS)
  expect(stored(crew)).toEqual(before)
})

test('a newer flow is named before the mistakes of the config, and is not taken for an outdated copy', async () => {
  const crew = await manualCrew()
  const rendered = `version: 2\n${crew.read(FLOW)}`
  const record = crew.read(HASHES_FILE)
  expect(record).toContain(hashOf(crew.read(FLOW)))
  crew.write(HASHES_FILE, record.replace(hashOf(crew.read(FLOW)), hashOf(rendered)))
  crew.write(FLOW, rendered)
  expect((await crew.run('sync')).stderr).toBe(textOf(refusal('flow', FLOW)))
  crew.write(CONFIG, 'project: [')
  expect((await crew.run('sync')).stderr).toBe(textOf(refusal('flow', FLOW)))
  expect(crew.read(FLOW)).toBe(rendered)
})

test("neither the newer release's snapshot nor a damaged entry hides newer entries", async () => {
  const crew = await manualCrew()
  await crew.opened(`${await crew.add()}.build.1`)
  await atRest(crew)
  const first = readdirSync(join(crew.dir, INBOX, 'journal')).length + 1
  const next = nextRelease(crew, 'journal')
  while (!crew.exists(`${INBOX}/snapshot.json`)) await next('send', 'dev', 'News')
  await atRest(crew)
  const expected = textOf(refusal('journal', entry(first)))
  expect((await crew.run('send', 'dev', 'More')).stderr).toBe(expected)
  crew.write(entry(1), 'noise')
  expect((await crew.run('stop', '--force', '--purge')).stderr).toBe(expected)
})

test("stop --force still ends the crew's processes", async () => {
  const crew = await manualCrew()
  const env = identityEnv(crew.dir, 'dev')
  const agent = spawn(process.execPath, ['-e', 'process.stdin.resume()'], { env })
  onTestFinished(() => void agent.kill())
  const ended = once(agent, 'exit')
  crew.write(CONFIG, 'version: 2\n')
  expect(await crew.run('stop', '--force')).toMatchObject({ code: 1, stdout: "The crew's processes are ended.\n" })
  await ended
})

test('a newer ledger starts no ticket, and one that is under way lands only once it can be read', async () => {
  const crew = await ticketCrew({ A: {}, B: { depends_on: ['A'] } })
  await crew.start()
  await crew.build('A')
  await crew.opened('A.review.1')
  const ledger = '{ "version": 2, "delivered": { "Z": "unheard of" } }\n'
  crew.commit({ 'docs/delivered.json': ledger })
  const tip = crew.git('rev-parse', 'HEAD')
  await crew.review('A')
  const { id, text } = await crew.until('an ask', () => Object.values(crew.state().asks)[0])
  expect(text).toMatch(/docs\/delivered.json on \S+ has version 2 of the ledger format.*Upgrade agentcrew/s)
  await expectRefusal(crew, refusal('ledger', 'docs/delivered.json on HEAD'), [['graph']])
  for (const command of ['start', 'verify']) {
    expect(await crew.run(command)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('version 2 of the ledger'),
    })
  }
  expect([crew.git('rev-parse', 'HEAD'), crew.read('docs/delivered.json')]).toEqual([tip, ledger])
  crew.git('revert', '--no-edit', 'HEAD')
  await crew.ok('answer', id, 'yes')
  await crew.ended('A')
})
