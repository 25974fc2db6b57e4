// Makes the handshake with each agent of the Agent Client Protocol, in the sandbox and as a run would. No model is asked.
import { stripVTControlCharacters } from 'node:util'
import type { AcpEvent } from '../../agents/acp/events.ts'
import { headlessAgent } from '../../agents/headless.ts'
import { loadSetup } from '../../config/load.ts'
import { failureKind } from '../../engine/roles/failures.ts'
import { acpRoles, type Role } from '../../engine/setup/setup.ts'
import { packagePath } from '../../package.ts'
import { type Finding, failure, ok } from '../../roles/requirements/finding.ts'
import { removeScratch } from '../../roles/sandbox/scratch.ts'
import { inheritedEnv } from '../../runtime/launch-record.ts'
import { parseJson } from '../../system/files.ts'
import { identityEnv } from '../../system/identity.ts'
import { tryProgram } from '../../system/program.ts'
import { withoutSecrets } from '../../system/secrets.ts'

const QUOTED_LINES = 5

/** Roles that would start their agent alike share a handshake. */
export async function checkHandshakes(root: string): Promise<Finding[]> {
  const roles = new Map(
    acpRoles(loadSetup(root)).map((role) => [JSON.stringify([role.agent, role.model, role.env]), role]),
  )
  const findings: Finding[] = []
  for (const role of roles.values()) findings.push(await checkHandshake(root, role))
  return findings
}

async function checkHandshake(root: string, role: Role): Promise<Finding> {
  const name = `${role.agent} live`
  const env = { ...inheritedEnv(), ...role.env, ...identityEnv(root, role.name, process.pid) }
  const { stdout, stderr } = await tryProgram(process.execPath, [packagePath('dist', 'acp.js')], { cwd: root, env })
  removeScratch(root, role.name)
  const events = stdout.split('\n').flatMap((line) => parseJson<AcpEvent>(line) ?? [])
  const agent = headlessAgent(role.agent)
  const session = events.find((event) => event.type === 'session')
  if (session) {
    const model = role.model ? ` with ${role.model}` : ''
    return ok(
      name,
      `${session.agent ?? role.agent} opens a session${model}, on version ${session.protocol} of the protocol`,
    )
  }
  const failed = agent.read(events, env).failure
  const kind = failed ? failureKind(failed) : 'other'
  const printed = [...events.flatMap((event) => ('text' in event ? event.text : [])), ...stderr.split('\n')].filter(
    Boolean,
  )
  const detail = [
    failed?.message ?? 'the handshake failed',
    ...(kind === 'other' ? printed.slice(-QUOTED_LINES) : []),
  ].join('\n')
  const fix = kind === 'login' ? `${agent.loginHint}.` : `Correct that, or give ${role.name} another agent.`
  return failure(name, withoutSecrets(stripVTControlCharacters(detail), env), fix)
}
