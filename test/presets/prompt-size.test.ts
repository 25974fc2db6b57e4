// Measured as request-size.system.test.ts measures what a real Claude Code sends, but with no process for each of fifty roles.
import { expect, test } from 'vitest'
import { leadTools } from '../../src/mcp/lead-tools.ts'
import { headlessTools, paneTools, tryBaseTool } from '../../src/mcp/role-tools.ts'
import { optionalFields } from '../../src/roles/mail/proposal-fields.ts'
import { composePrompt } from '../../src/roles/prompt/prompt.ts'
import { hasTryBaseTool } from '../../src/roles/sandbox/sandbox.ts'
import { PRESETS, withEveryRole } from './every-role.ts'

function toolsOf(setup, { name, runner }) {
  if (runner !== 'headless') return [...paneTools, ...(name === setup.lead ? leadTools(setup) : [])]
  const steps = Object.values(setup.flows).flatMap((flow) => flow.steps)
  const isOwn = ({ role, roleFromTask }) => role === name || (roleFromTask && name.endsWith('-detector'))
  const spawns = steps.find((step) => step.spawns && isOwn(step))?.spawns
  return headlessTools('run', false, { taskFields: spawns && optionalFields(setup, {}, spawns) })
}

function sizeOf(root, setup, role) {
  const sent = [
    ...toolsOf(setup, role),
    ...(hasTryBaseTool({ root, setup: { ...setup, sandbox: { enabled: false } } }, role.name) ? [tryBaseTool] : []),
  ].map((tool) => ({
    name: `mcp__crew__${tool.name}`,
    description: tool.description,
    input_schema: tool.inputSchema,
  }))
  const prompt = composePrompt(root, setup, role.name, role.runner === 'headless' ? 'headless' : 'pane', true)
  return Buffer.byteLength(prompt + JSON.stringify(sent))
}

test.each(PRESETS)('each role of %s starts with at most 8 KB of our text', async (preset) => {
  const { root, setup } = await withEveryRole(preset)
  const sizes = Object.values(setup.roles).map((role) => [role.name, sizeOf(root, setup, role)])
  expect(sizes.filter(([, size]) => size > 8000)).toEqual([])
})
