// The config's `agents`: programs that speak the Agent Client Protocol.

import * as z from 'zod'
import { ACP_AGENTS, BUILT_IN_AGENTS, isKnownAcpAgent, isPaneAgent } from '../engine/setup/setup.ts'
import { asKeyword, ifText, isBlank, isRecord, list, mapOf, name, section, text, variableName } from './fields.ts'
import { host, path } from './sandbox-schema.ts'
import { closestMatch } from './suggest.ts'

const EXAMPLE = 'a list of the program and its arguments, such as [goose, acp]'

export const agentName = z
  .preprocess(ifText(asKeyword), text)
  .describe(
    `The agent that plays the role: ${BUILT_IN_AGENTS.map((known) => `\`${known}\``).join(', ')} or a key of \`agents\`.`,
  )

/** An argument is passed on as it is written, even an empty one. */
const argument = z.preprocess(
  (value) => (typeof value === 'boolean' ? String(value) : value),
  z.string('must be text. Put it in quotes.').regex(/^[^\0]*$/, 'must not hold a NUL character.'),
)

export const agentSchema = section({
  acp: z
    .array(argument, `must be ${EXAMPLE}.`)
    .refine(([program]) => !isBlank(program), `must be ${EXAMPLE}.`)
    .refine(([program = '']) => !/^[^/]*\s/.test(program), `has a space in the program's name. It must be ${EXAMPLE}.`)
    .optional()
    .describe('The program and its arguments, run without a shell. A path is relative to the project.'),
  hosts: list(host).default([]).describe("Hosts that only this agent may connect to, such as its model's."),
  state: list(path)
    .default([])
    .describe('The folders with its login and state. It may write there, and no other agent may read them.'),
  variables: list(variableName)
    .default([])
    .describe('Secret environment variables that only this agent is given, such as its API key.'),
})

export const agentsSchema = mapOf(name, agentSchema)
  .superRefine((agents, context) => {
    for (const [agent, { acp }] of Object.entries(agents)) {
      const report = (message: string, ...keys: string[]): void =>
        context.addIssue({ code: 'custom', path: [agent, ...keys], message })
      if (isPaneAgent(agent)) report('is built in, and cannot be defined. Choose another name.')
      else if (!acp && !isKnownAcpAgent(agent)) report(`is missing. It must be ${EXAMPLE}.`, 'acp')
    }
  })
  .default({})
  .describe(
    `Agents that speak the Agent Client Protocol, by name. An entry for ${ACP_AGENTS.map((known) => `\`${known}\``).join(' or ')} adds to what is built in.`,
  )

/** `config` is the file's data, which may have mistakes. */
export function unknownAgentProblem(agent: string, config: unknown): string | undefined {
  const defined = isRecord(config) && isRecord(config.agents) ? Object.keys(config.agents) : []
  const known = [...new Set([...BUILT_IN_AGENTS, ...defined])]
  if (known.includes(agent)) return undefined
  const guess = closestMatch(agent, known)
  const advice = guess ? `Did you mean "${guess}"?` : `Use one of: ${known.join(', ')}. Or define it under "agents".`
  return `cannot be ${JSON.stringify(agent)}. ${advice}`
}
