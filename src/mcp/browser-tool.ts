// One tool for all of the browser's actions, since every request to the model carries each tool's definition.

import * as z from 'zod'
import { hasServedStep } from '../engine/setup/setup.ts'
import { heldRun } from '../engine/state/select.ts'
import { ACTIONS, type Action, playwrightCall } from '../roles/browser/actions.ts'
import { chromeOfCrew } from '../roles/browser/find.ts'
import type { Crew } from '../runtime/crew.ts'
import { ownIdentity, type RoleIdentity } from '../system/identity.ts'
import { type Tool, tool } from './tool.ts'

const fields = Object.entries(ACTIONS).flatMap(([action, names]) => (names.length ? `${action}(${names.join()})` : []))

const browserTool = tool(
  'browser',
  `Use a headless Chrome. \`target\` is a ref from \`snapshot\`, or a selector. The fields of \`input\`: ${fields.join(' ')}`,
  { action: z.enum(Object.keys(ACTIONS) as Action[]), input: z.looseObject({}).optional() },
  async (crew, _role, { action, input = {} }) => {
    const call = playwrightCall(action, input)
    return (await import('../roles/browser/browser.ts')).callBrowser(crew, ownIdentity(), call)
  },
)

/** Listed only for a process that can get a run with a dev server. */
export function browserTools({ root, state, setup }: Crew, { role, run }: RoleIdentity): Tool[] {
  const isServed = run ? heldRun(state, role, run)?.url : setup.commands.dev && hasServedStep(setup, role)
  return isServed && chromeOfCrew(root) ? [browserTool] : []
}
