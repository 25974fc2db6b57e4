// Gemini CLI. It gets a home of its own, since hooks that a role wrote to ~/.gemini would later run outside the sandbox.
import { join } from 'node:path'
import { parseEnv } from 'node:util'
import type { SessionNotification } from '@agentclientprotocol/sdk/unstable'
import { NO_SPEND } from '../../engine/state/spend.ts'
import { GEMINI_LOGINS, geminiFolderOf } from '../../sandbox/credentials.ts'
import type { Env } from '../../sandbox/packages/folders.ts'
import { listFolder, readIfExists, writeFile } from '../../system/files.ts'
import { retriedFailureOf } from './failures.ts'
import { hostsOf } from './hosts.ts'
import { linkInto } from './links.ts'
import type { AgentNeeds, Profile, ProfileStart, Report } from './profile.ts'

const SETTINGS = 'settings.json google_accounts.json GEMINI.md skills agents commands extensions'.split(' ')
const VARIABLES = `GEMINI_API_KEY GEMINI_API_KEY_AUTH_MECHANISM GOOGLE_API_KEY GOOGLE_CLOUD_ACCESS_TOKEN
  GOOGLE_APPLICATION_CREDENTIALS`.split(/\s+/)
const GOOGLE_APIS = ['generativelanguage', 'cloudcode-pa', 'oauth2', 'aiplatform']

export const gemini: Profile = {
  command: ['gemini', '--acp'],
  install: 'npm install -g @google/gemini-cli',
  prepare,
  loginPrompt: /Please visit the following URL to authorize/,
  reportIn,
  // It tells the exit code only of a command that printed nothing.
  hasFailed: (_, output) => /^Command (exited with code|terminated by signal|failed): /.test(output),
  // Its input includes what was cached, and its output leaves out the thoughts.
  spendOf: ({ inputTokens, outputTokens, cachedReadTokens, thoughtTokens }) => ({
    ...NO_SPEND,
    input: inputTokens - (cachedReadTokens ?? 0),
    cacheRead: cachedReadTokens ?? 0,
    output: outputTokens + (thoughtTokens ?? 0),
  }),
}

function prepare({ env, home, role }: ProfileStart): AgentNeeds {
  const folder = geminiFolderOf(env)
  const all: Env = { ...(parseEnv(readIfExists(join(folder, '.env')) ?? '') as Env), ...env }
  const apis = [...GOOGLE_APIS, ...(all.GOOGLE_CLOUD_LOCATION ? [`${all.GOOGLE_CLOUD_LOCATION}-aiplatform`] : [])]
  writePolicies(join(home, '.gemini', 'policies'), join(folder, 'policies'), role.allow)
  return {
    // In any other mode it edits files without asking, and so past the guard.
    args: ['--approval-mode', 'default'],
    env: {
      GEMINI_CLI_HOME: home,
      // In a folder that it does not trust, it starts no MCP server.
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
      GEMINI_CLI_NO_RELAUNCH: 'true',
      GEMINI_SANDBOX: 'false',
      // In a terminal, a command's output is padded, and a pager or a prompt would wait forever.
      GEMINI_PTY_INFO: 'child_process',
      // Otherwise it waits silently for a login in a browser.
      NO_BROWSER: 'true',
    },
    variables: VARIABLES,
    hosts: [
      ...apis.map((api) => `${api}.googleapis.com:443`),
      ...[all.GOOGLE_GEMINI_BASE_URL, all.GOOGLE_VERTEX_BASE_URL].flatMap(hostsOf),
    ],
    // The first takes usage statistics. The second tells the account's name, and also hosts anyone's files.
    unwantedHosts: ['play.googleapis.com', 'www.googleapis.com'],
    read: [
      ...linkInto(join(home, '.gemini'), folder, [...GEMINI_LOGINS, ...SETTINGS]),
      ...(all.GOOGLE_APPLICATION_CREDENTIALS ? [all.GOOGLE_APPLICATION_CREDENTIALS] : []),
    ],
  }
}

/** It uses these tools without asking. It cannot report from its plan mode, and its subagents fail over the protocol. */
function writePolicies(folder: string, usersFolder: string, allowed: string[]): void {
  linkInto(folder, usersFolder, listFolder(usersFolder))
  const denied = ['enter_plan_mode', 'invoke_agent', ...(allowed.includes('WebSearch') ? [] : ['google_web_search'])]
  const rule = `[[rule]]\ntoolName = ${JSON.stringify(denied)}\ndecision = "deny"\npriority = 999\n`
  writeFile(join(folder, 'agentcrew.toml'), rule)
}

function reportIn(method: string, params: unknown): Report | undefined {
  if (method !== 'session/update') return undefined
  const { update } = params as SessionNotification
  // It follows each request, with the sum of its input and output. A turn that is killed tells nothing better.
  if (update.sessionUpdate === 'usage_update') return { spend: { ...NO_SPEND, input: update.used } }
  if (update.sessionUpdate !== 'agent_thought_chunk' || update.content.type !== 'text') return undefined
  const retried = /^\[Retry \d+\/\d+\] (.*)\. Retrying in/s.exec(update.content.text)?.[1]
  return retried ? { failure: retriedFailureOf(retried) } : undefined
}
