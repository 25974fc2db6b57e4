// Writes the references in docs/ from the definitions in src/. With --check it only fails if one is stale.
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { build } from 'esbuild'
import { root } from './prerequisites.mjs'

/** Node 20 cannot import TypeScript, so the pages are bundled first. */
async function renderPages() {
  const scratch = mkdtempSync(join(tmpdir(), 'agentcrew-docs-'))
  const outfile = join(scratch, 'pages.cjs')
  try {
    await build({
      entryPoints: [join(root, 'scripts/docs/pages.mjs')],
      outfile,
      bundle: true,
      platform: 'node',
      external: ['../commands/*'],
      define: { 'import.meta.url': JSON.stringify(pathToFileURL(join(root, 'src/package.ts'))) },
    })
    return createRequire(import.meta.url)(outfile).pages
  } finally {
    rmSync(scratch, { recursive: true })
  }
}

for (const [name, text] of Object.entries(await renderPages())) {
  const path = join(root, name)
  if (existsSync(path) && readFileSync(path, 'utf8').replaceAll('\r\n', '\n') === text) continue
  if (process.argv.includes('--check')) {
    console.error(`${name} is stale. Run \`npm run docs\`.`)
    process.exitCode = 1
  } else {
    writeFileSync(path, text)
    console.log(`Wrote ${name}`)
  }
}
