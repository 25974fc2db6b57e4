import { resolve } from 'node:path'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { sandbox } from '../support/sandbox.ts'

const PRETTIER = '.agent-crew/.prettierrc'

test("the project's Biome still passes after init, and still checks the project", async () => {
  const box = sandbox({ files: { 'biome.json': '{ "formatter": { "lineWidth": 60 } }\n' } })
  const biome = () => box.exec(resolve('node_modules/.bin/biome'), ['check', '.'])
  await box.ok('init', '--yes')
  expect(await biome()).toMatchObject({ code: 0 })
  expect(box.exists(PRETTIER)).toBe(false)
  box.write('ugly.js', 'export  const a=1')
  expect(await biome()).toMatchObject({ code: 1, stderr: expect.stringContaining('ugly.js') })
})

test.each([
  ['package.json', '{ "devDependencies": { "prettier": "3" } }'],
  ['prettier.config.js', 'export default {}'],
  ['.pre-commit-config.yaml', 'repos: [{ repo: local, hooks: [{ id: prettier }] }]'],
])("with Prettier in %s, the crew's folder is exempt until Prettier goes", async (path, text) => {
  const box = sandbox({ files: { [path]: text } })
  await box.ok('init', '--yes')
  expect(parse(box.read(PRETTIER))).toEqual({ requirePragma: true })
  box.git('rm', '-q', path)
  expect(await box.ok('sync')).toContain(`remove  ${PRETTIER}\n`)
})
