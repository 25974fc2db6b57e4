// The public surface against its snapshot in surface/. docs/compatibility.md says which changes need an upgrade step.
import { isCallExpression } from 'typescript/ast/is'
import { API, SymbolFlags } from 'typescript/sync'
import { afterAll, expect, test } from 'vitest'
import * as z from 'zod'
import * as inputs from '../../src/api/inputs.ts'
import { createProgram } from '../../src/cli/program.ts'
import { commandGroups } from '../../src/cli/specs/index.ts'
import { configSchema } from '../../src/config/config-schema.ts'
import { domainSchema } from '../../src/config/domain-schema.ts'
import { flowSchema } from '../../src/config/flow-schema.ts'
import { describeSchema } from '../../src/config/json-schema.ts'
import { RUN_VARIABLE } from '../../src/system/identity.ts'
import { apiRoutes } from '../../src/web/routes.ts'
import { apiProgram } from '../api/program.ts'
import { manualCrew, project } from '../support/project.ts'
import { mcpClient } from './doors.ts'
import { requires, schemaFacts, typeFacts } from './facts.ts'

const compiler = new API()
afterAll(() => compiler.close())
const { fileNames, options } = compiler.parseConfigFile('tsconfig.json')
const program = compiler.createProgram(fileNames, options)
const { checker } = program.getProject()

const exported = checker
  .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile('src/api/index.ts')))
  .map((given) => {
    const symbol = given.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(given) : given
    const isType = symbol.flags & SymbolFlags.Type
    return { name: given.name, symbol, type: checker[isType ? 'getDeclaredTypeOfSymbol' : 'getTypeOfSymbol'](symbol) }
  })
const factsOf = typeFacts(checker, new Map(exported.map(({ name, type }) => [type.id, name])))

/** The calls below `node` whose callee is written as `pattern`. */
function callsIn(node, pattern) {
  const found = isCallExpression(node) && pattern.test(node.expression.getText()) ? [node] : []
  node.forEachChild((child) => void found.push(...callsIn(child, pattern)))
  return found
}

/** The facts of each different shape among `values`. */
function shapesOf(path, values) {
  const shapes = values.map((value) => factsOf(path, checker.getTypeAtLocation(value)).sort().join('\n'))
  return [...new Set(shapes)].flatMap((shape) => shape.split('\n'))
}

async function expectRecorded(part, facts) {
  const hint = "Record it with -u. If it breaks what a release's docs show, put the upgrade step in docs/changelog.md"
  await expect(`${facts.sort().join('\n')}\n`, hint).toMatchFileSnapshot(`${import.meta.dirname}/surface/${part}.txt`)
}

function commandFacts(path, command) {
  const { registeredArguments: args, options: flags } = command
  const operand = ({ required, optional, parseArg, argChoices }) =>
    parseArg && !argChoices ? 'values' : required ? 'a value' : optional ? 'a value or none' : 'no value'
  return [
    requires(path, [
      ...args.flatMap(({ required }, at) => (required ? `argument ${at + 1}` : [])),
      ...flags.flatMap(({ mandatory, long }) => (mandatory ? long : [])),
    ]),
    ...command.aliases().map((alias) => `${path} is also ${alias}`),
    ...args.map(({ variadic }, at) => `${path} takes argument ${at + 1}${variadic ? ' and more' : ''}`),
    ...flags.flatMap((flag) => [
      ...[flag.long, flag.short].filter(Boolean).map((name) => `${path} ${name} takes ${operand(flag)}`),
      ...(flag.argChoices ?? []).map((choice) => `${path} ${flag.long} may be ${choice}`),
    ]),
    ...command.commands.flatMap((child) => commandFacts(`${path} ${child.name()}`, child)),
  ]
}

test('commands and flags', () => expectRecorded('commands', commandFacts('agentcrew', createProgram())))

test('the JSON that commands print, and status.md', () => {
  const [, sentence] = callsIn(program.getSourceFile('src/cli/output.ts'), /^show$/)[0].arguments
  const printedBy = (file) => {
    const source = program.getSourceFile(file)
    return [
      ...callsIn(source, /^show$/).map((call) => call.arguments[1]),
      ...(callsIn(source, /^showMessage$/).length ? [sentence] : []),
      ...callsIn(source, /^JSON.stringify$/).map((call) => call.arguments[0]),
    ]
  }
  const commands = Object.values(commandGroups).flatMap((specs) => specs.filter(({ load }) => load))
  const facts = commands.flatMap(({ name, load, options: flags = [] }) => {
    const values = printedBy(`src/cli/${/commands\/[\w-]+\.ts/.exec(load)}`)
    if (flags.some((flag) => flag.flags === '--json')) expect(values, `what ${name} prints`).not.toEqual([])
    return shapesOf(`${name} $`, values)
  })
  return expectRecorded('json', [...facts, ...shapesOf('status.md $', printedBy('src/inbox/views.ts'))])
})

test('MCP tools and their inputs', async () => {
  const [plain, team, spec] = await Promise.all(
    ['crew', 'team', 'spec'].map((preset) => project({ config: { preset } })),
  )
  const clients = {
    worker: mcpClient(plain, 'dev'),
    headless: mcpClient(plain, 'dev', { [RUN_VARIABLE]: 'TASK-1.build.1' }),
    lead: mcpClient(plain, 'teamlead'),
    'lead of team': mcpClient(team, 'lead'),
    'lead of spec': mcpClient(spec, 'teamlead'),
  }
  const facts = Object.entries(clients).map(async ([who, client]) => {
    const { tools } = await (await client).listTools()
    // The presets differ in this tool alone.
    const own = tools.filter(({ name }) => !who.includes(' of ') || name === 'add_task')
    return own.flatMap(({ name, inputSchema }) => schemaFacts(`${who}: ${name}`, inputSchema))
  })
  await expectRecorded('mcp', (await Promise.all(facts)).flat())
})

test('the report tool ignores `files`, which 0.3.0 asked for', async () => {
  const crew = await manualCrew()
  await crew.add()
  const lane = await crew.workspace('TASK-1.build.1')
  lane.write('src/cart.js', 'cart\n')
  const client = await mcpClient(crew, 'dev')
  const report = { run: 'TASK-1.build.1', verdict: 'pass', body: 'Built.', files: ['src/other.js'] }
  expect(await client.callTool({ name: 'report', arguments: report })).not.toMatchObject({ isError: true })
  expect(Object.keys(crew.state().tasks['TASK-1'].changes)).toEqual(['src/cart.js'])
})

test('HTTP routes, with what each takes and gives', () => {
  const routes = callsIn(program.getSourceFile('src/web/routes.ts'), /\.(get|post)$/).map((call) => ({
    route: `${call.expression.name.text.toUpperCase()} ${call.arguments[0].text}`,
    handler: call.arguments[1],
  }))
  const served = apiRoutes({}).routes.map(({ method, path }) => `${method} ${path}`)
  expect(routes.map(({ route }) => route).sort()).toEqual(served.sort())
  const facts = routes.flatMap(({ route, handler }) => {
    const answers = callsIn(handler, /^c\.json$/)
    const bodies = callsIn(handler, /^read$/).map((call) => Reflect.get(inputs, call.arguments[0].name.text))
    return [
      `${route} answers ${answers[0]?.arguments[1]?.text ?? 200}`,
      ...callsIn(handler, /\.query$/).map((call) => `${route} takes ?${call.arguments[0].text}`),
      ...bodies.flatMap((body) => schemaFacts(`${route} body`, z.toJSONSchema(body, { io: 'input' }))),
      ...shapesOf(
        `${route} $`,
        answers.map((call) => call.arguments[0]),
      ),
    ]
  })
  return expectRecorded('routes', facts)
})

test('the exports of agentcrew/api, and their types', async () => {
  const values = await apiProgram(await project({ config: {} })).evaluate(
    "return Object.keys(api).filter((name) => !['default', 'module.exports'].includes(name))",
  )
  const types = exported.flatMap(({ name, symbol, type }) => {
    const declaration = symbol.declarations[0].resolve()
    return declaration.typeParameters ? `${name}: ${declaration.type.getText()}` : factsOf(name, type)
  })
  await expectRecorded('api', [...values.map((name) => `${name} can be imported`), ...types])
})

test('the keys of the config, of flows and of domains', () => {
  const schemas = Object.entries({ config: configSchema, flow: flowSchema, domain: domainSchema })
  return expectRecorded(
    'settings',
    schemas.flatMap(([name, schema]) => schemaFacts(name, describeSchema(schema))),
  )
})
