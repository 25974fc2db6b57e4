// The tools of every role.
import { z } from 'zod'
import { remember } from '../crew/memory.ts'
import { act } from '../crew/reconcile.ts'
import { submitReport } from '../crew/report.ts'
import { describeStatus } from '../crew/views/describe-status.ts'
import { describeDelivery } from '../crew/views/mail.ts'
import { statusOf } from '../crew/views/status.ts'
import { askQuestion, sendMail } from '../engine/mail.ts'
import { VERDICTS } from '../engine/state.ts'
import { type Tool, tool } from './tool.ts'

const body = z.string()

export const roleTools: Tool[] = [
  tool(
    'report',
    'End the run that you hold. `body` is Markdown. Give `files` or `acceptance` only if the assignment asks.',
    {
      run: z.string(),
      verdict: z.enum(VERDICTS),
      body,
      files: z.array(z.string()).optional(),
      acceptance: z.array(z.object({ met: z.boolean(), evidence: z.string() })).optional(),
    },
    async (crew, role, input) => {
      await submitReport(crew, input, role)
      return `Recorded: ${input.verdict}. You no longer hold ${input.run}. Any further work comes as mail.`
    },
  ),
  tool('send', 'Send a role a message.', { to: z.string(), body }, async (crew, role, { to, body }) => {
    await act(crew, (d) => sendMail(d, role, to, body))
    return `${describeDelivery(crew, to)} Any reply comes as mail.`
  }),
  tool(
    'ask',
    "Ask a question: a worker's goes to the lead, the lead's to the user.",
    { body },
    async (crew, role, { body }) => {
      const id = await act(crew, (d) => askQuestion(d, role, body))
      const next = role === crew.setup.lead ? 'Put it to the user here as well, and end your turn.' : 'End your turn.'
      return `Asked as ${id}. ${next} The answer will wake you.`
    },
  ),
  tool('status', 'Show the roles, open tasks and asks.', {}, (crew) => describeStatus(statusOf(crew))),
  tool(
    'remember',
    'Keep one lasting fact for your later conversations.',
    { body },
    (crew, role, { body }) => `Kept in ${remember(crew.root, role, body)}.`,
  ),
]
