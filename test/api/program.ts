// Runs programs against the installed package, and talks to its server, as a user's own code would.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { request } from 'node:http'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { inject, onTestFinished } from 'vitest'

/** A folder beside the crew's repository, in which `agentcrew/api` is the installed tarball. */
export function apiProgram(crew) {
  const folder = join(crew.base, 'program')
  mkdirSync(join(folder, 'node_modules'), { recursive: true })
  symlinkSync(join(inject('installedBin'), '../lib/node_modules/agentcrew'), join(folder, 'node_modules/agentcrew'))
  const write = (name, text) => {
    writeFileSync(join(folder, name), text)
    return join(folder, name)
  }
  const OPENING = "import * as api from 'agentcrew/api'\nconst project = await api.openProject()\n"
  let count = 0
  const script = (body) => write(`${++count}.mjs`, OPENING + body)
  return {
    folder,
    write,
    script,
    /** Runs `body` with `api` and `project` at hand, and gives what it returns. */
    async evaluate(body, env = {}) {
      const file = script(`console.log(JSON.stringify(await (async () => { ${body} })()))`)
      const { code, stdout, stderr } = await crew.exec('node', [file], { env })
      if (code !== 0) throw new Error(stderr)
      return JSON.parse(stdout)
    },
  }
}

/** A process that goes on, with the lines that it has printed. */
export function started(crew, program, ...args) {
  const child = spawn(program, args, { cwd: crew.dir, env: crew.env, stdio: ['ignore', 'pipe', 'ignore'] })
  const closed = once(child, 'close')
  const lines = []
  createInterface(child.stdout).on('line', (line) => lines.push(line))
  const kill = (signal = 'SIGKILL') => child.kill(signal) && closed
  onTestFinished(() => kill())
  return { pid: child.pid, lines, closed, kill }
}

export async function dashboard(crew, ...flags) {
  const server = started(crew, 'agentcrew', 'ui', '--port=0', ...flags)
  const url = new URL(await crew.until('the address', () => server.lines[0]))
  const token = url.searchParams.get('token')
  const signed = { authorization: `Bearer ${token}` }
  /** Node's own client, which sends a path and a Host as they are given. */
  const open = async (path, { method = 'GET', headers = signed, body = undefined } = {}) => {
    const sent = request({ host: url.hostname, port: url.port, path, method, headers, agent: false })
    onTestFinished(() => void sent.destroy())
    const [response] = await once(sent.on('error', () => {}).end(body), 'response')
    return response.on('error', () => {})
  }
  const send = async (path, options?) => {
    const response = await open(path, options)
    const text = (await response.setEncoding('utf8').toArray()).join('')
    const json = response.headers['content-type']?.includes('json') ? JSON.parse(text) : undefined
    return { status: response.statusCode, headers: response.headers, text, json }
  }
  return {
    ...server,
    url,
    token,
    signed,
    open,
    send,
    get: (path) => send(`/api/v1${path}`),
    post: (path, data = {}) => send(`/api/v1${path}`, { method: 'POST', body: JSON.stringify(data) }),
    /** Gives a list that grows by each message of the event stream. */
    async listen(headers = {}, query = '') {
      const messages = []
      let fields = {}
      const response = await open(`/api/v1/events${query}`, { headers: { ...signed, ...headers } })
      const lines = createInterface(response).on('error', () => {})
      lines.on('line', (line) => {
        const [, name, value] = /^(\w+): (.*)$/s.exec(line) ?? []
        if (name) fields[name] = value
        else {
          if (fields.data) messages.push({ ...fields, data: JSON.parse(fields.data) })
          fields = {}
        }
      })
      return messages
    },
  }
}
