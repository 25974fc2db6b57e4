// What a forge needs outside its own folder.
import { basename } from 'node:path'
import { expect, test } from 'vitest'
import { CI_SYSTEMS } from '../../src/engine/setup/ci-systems.ts'
import { FORGE_KINDS } from '../../src/forges/forge.ts'
import { credentialFiles } from '../../src/sandbox/credentials.ts'

test.each(Object.entries(FORGE_KINDS))('the login of %s is hidden from roles, and its CI is known', (name, { cli }) => {
  const hidden = credentialFiles({ HOME: '/nonexistent' }).map((path) => basename(path))
  expect(hidden).toContainEqual(expect.stringMatching(`^${cli.program}\\b`))
  expect(CI_SYSTEMS.map(({ forge }) => forge)).toContain(name)
})
