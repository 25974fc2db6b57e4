// Headless runs on the real Codex.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { SCRIPTED_USAGE } from '../../src/agents/scripted/model.ts'
import { bash, gate, liveCrew, report, uncheckedCrew } from '../support/live.ts'

const HEADLESS = { agent: 'codex', runner: 'headless' }
const MANUAL = { runner: 'manual' }
const withDev = (dev = {}) => ({ roles: { teamlead: MANUAL, qa: MANUAL, dev: { ...HEADLESS, ...dev } } })
const patch = (...lines) => ({
  tool: 'apply_patch',
  input: { patch: ['*** Begin Patch', ...lines, '*** End Patch'].join('\n') },
})

test('the guard refuses patches outside the scope, and both ends of a move count', async () => {
  const results = []
  const crew = await uncheckedCrew({
    folder: `my [shop] "é" $HOME`,
    config: withDev(),
    parts: {
      async *build(cue) {
        results.push(yield patch('*** Add File: src/a.js', '+a', '*** Add File: stray.js', '+b'))
        results.push(yield patch('*** Update File: src/shop.js', '*** Move to: shop.js', '@@', '+moved'))
        results.push(yield patch('*** Delete File: test.sh'))
        results.push(yield patch('*** Add File: src/a.js', '+a'))
        yield report(cue)
      },
    },
  })
  await crew.add('Add a cart', '--scope', 'src/**')
  await crew.opened('TASK-1.review.1')
  expect(results.map(({ text }) => /may not change \S+|Success/.exec(text)?.[0] ?? text)).toEqual([
    'may not change stray.js.',
    'may not change shop.js.',
    'may not change test.sh.',
    'Success',
  ])
  expect(crew.git('diff', '--name-only', 'main', 'ticket/TASK-1')).toBe('src/a.js')
})

test('headless roles land a commit on their own models, in a sandbox where neither touches the inbox', async () => {
  const probe = `const { writeFileSync } = require('fs')
    const can = (path) => { try { writeFileSync(path, ''); return true } catch { return false } }
    const server = require('http').createServer((_, response) => response.end('served')).listen(0, '127.0.0.1', async () => {
      const loopback = await (await fetch('http://127.0.0.1:' + server.address().port)).text()
      const child = require('child_process').execSync('echo heard').toString().trim()
      console.log(JSON.stringify({ loopback, child, workspace: can('out.log'), inbox: can(process.argv[2] + '/.agent-crew/.inbox/x'),
        tmp: can(require('os').tmpdir() + '/x') }))
      process.exit()
    })`
  const seen = {}
  async function* tryOut(cue, crew) {
    seen[cue.run.step] = JSON.parse((yield bash(`node probe.cjs '${crew.dir}'`)).text)
    if (cue.run.step === 'build') yield* crew.edit('src/a.js', 'a\n')
    yield report(cue)
  }
  const crew = await liveCrew({
    files: { 'probe.cjs': probe, '.gitignore': '*.log\n' },
    config: {
      roles: {
        teamlead: { agent: 'codex', ...MANUAL },
        dev: { ...HEADLESS, model: 'gpt-5.5', effort: 'high' },
        qa: HEADLESS,
      },
    },
    parts: { build: tryOut, qa: tryOut },
  })
  const config = () => readFileSync(join(crew.env.CODEX_HOME, 'config.toml'), 'utf8')
  const before = config()
  await crew.add()
  await crew.opened('TASK-1.review.1')
  await crew.ok('report', 'TASK-1.review.1', '--verdict', 'pass')
  await crew.ended()
  const both = { loopback: 'served', child: 'heard', inbox: false, tmp: true, workspace: true }
  expect(seen).toEqual({ build: both, qa: both })

  expect(crew.committed()).toEqual(['src/a.js'])
  const requestsOf = (role) => crew.requests.filter((request) => request.role === role)
  expect(requestsOf('dev')[0]).toMatchObject({ agent: 'codex', model: 'gpt-5.5', effort: 'high' })
  expect(requestsOf('dev')[0].system).toContain(crew.read('.agent-crew/agents/dev/CLAUDE.md').trim())
  expect(requestsOf('qa')[0].tools).toContainEqual({ name: 'mcp__crew__report' })
  expect(config()).toBe(before)
  const spent = () => crew.events('usage.recorded').find(({ role }) => role === 'dev')?.spend
  expect(await crew.until('the usage', spent)).toMatchObject({
    input: requestsOf('dev').length * SCRIPTED_USAGE.input_tokens,
    usd: 0,
  })
})

test('a headless run that is killed is tried again, and what it had used is counted', async () => {
  const held = gate()
  const crew = await uncheckedCrew({
    config: withDev(),
    parts: {
      async *build(cue, crew) {
        yield* crew.edit('src/a.js', 'a\n')
        if (!held.isReached) await held.wait()
        yield report(cue)
      },
    },
  })
  await crew.add()
  await crew.until('the first process to be at work', () => held.isReached)
  for (const { pid } of crew.processes().filter(({ command }) => / exec --json /.test(command))) process.kill(pid, 9)
  await crew.opened('TASK-1.review.1')
  expect(new Set(crew.requests.map(({ conversation }) => conversation)).size).toBe(2)
  expect(crew.events('usage.recorded')[0].spend.input).toBe(SCRIPTED_USAGE.input_tokens)
})

test('a rate limit passes by itself, and a refused login asks for `codex login`', async () => {
  const failures = [
    { status: 429, error: 'rate_limit' },
    { status: 401, error: 'invalid_api_key' },
  ]
  const crew = await uncheckedCrew({ config: withDev(), intercept: () => failures.shift() })
  await crew.add()
  await crew.until('two processes to end', () => crew.events('process.ended').length > 1)
  const logs = [1, 2].map((number) => crew.artifact(`runs/TASK-1.build.1.${number}.jsonl`)).join('\n')
  expect(
    crew.events('process.ended').map(({ cause }) => cause),
    logs,
  ).toEqual(['limited', 'login'])
  const ask = await crew.asked('login')
  expect([ask.text, failures]).toEqual([expect.stringContaining('`codex login`'), []])
  await crew.ok('answer', ask.id, 'yes')
  await crew.opened('TASK-1.review.1')
})
