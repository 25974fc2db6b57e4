// docs/reference/api.md against the product.
import { readdirSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { manualCrew } from '../support/project.ts'
import { apiProgram, dashboard } from './program.ts'

const page = readFileSync('docs/reference/api.md', 'utf8')
const sorted = (names) => [...new Set(names)].sort()
const firstCells = page.match(/^\| `[^|]+/gm).join()

test('its examples run, one after another', async () => {
  const crew = await manualCrew()
  const { write } = apiProgram(crew)
  const { token, url } = await dashboard(crew)
  const examples = [...page.matchAll(/^```(js|sh)\n(.*?)^```/gms)]
  expect(examples).toHaveLength(page.match(/^```\w/gm).length)
  let printed = ''
  for (const [, language, text] of examples) {
    const [program, ...args] = language === 'js' ? ['node', write('example.mjs', text)] : ['sh', '-ec', text]
    const { code, stdout, stderr } = await crew.exec(program, args, { env: { TOKEN: token, ORIGIN: url.origin } })
    expect(code, text + stderr).toBe(0)
    printed += stdout
  }
  expect(printed).toMatch(/^TASK-1.build.1 is with dev\n.*"state":"cancelled".*"id":"TASK-2"/s)
})

test('it has every type of event, and no other', () => {
  const engine = readdirSync('src/engine', { recursive: true })
    .filter((file) => file.endsWith('.ts'))
    .map((file) => readFileSync(`src/engine/${file}`, 'utf8'))
  const declared = engine.join().match(/(?<=type:[\s|]+('[a-z.]+'\s+\| )*')[a-z]+\.[a-z]+(?=')/g)
  const types = declared.map((type) => (type === 'run.closed' ? 'run.reported' : type))
  expect(sorted(firstCells.match(/(?<=`)[a-z]+\.[a-z]+(?=`)/g))).toEqual(sorted(types))
})

test('it has every route and every method', async () => {
  const routes = [...readFileSync('src/web/routes.ts', 'utf8').matchAll(/^ +\.(get|post)\('(\S+)',/gm)]
  const named = routes.map(([, method, path]) =>
    `${method} ${path}`.replace(/^\w+|:\w+/g, (part) => part.replace(':', '').toUpperCase()),
  )
  expect(sorted(page.match(/(?<=`)(GET|POST) \/[^`]+/g))).toEqual(sorted(named))
  const methods = await apiProgram(await manualCrew()).evaluate('return Object.keys(project)')
  expect(sorted(['root', ...firstCells.match(/(?<=`)\w+(?=\()/g)])).toEqual(sorted(methods))
})
