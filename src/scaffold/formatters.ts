// A check lints the whole checkout, so a formatter that finds fault with the crew's files would fail every task.
// No layout suits every project's settings. These two read a config in a subfolder, which can exempt that folder.
import { readdirSync } from 'node:fs'
import { CREW_DIR } from '../config/paths.ts'
import { renderTemplate } from '../config/template.ts'
import type { PlanInput } from './plan.ts'
import type { RenderedFile } from './render.ts'

const FORMATTERS = [
  { name: 'prettier', config: '.prettierrc', sign: /^\.?prettier(rc|\.config)/ },
  { name: 'biome', config: 'biome.jsonc', sign: /^\.?biome\.jsonc?$/ },
]

/** The configs that keep the formatters of the project at `root` out of the crew's folder. */
export function formatterExemptions(root: string, read: PlanInput['read']): RenderedFile[] {
  const entries = readdirSync(root)
  const tools = ['package.json', '.pre-commit-config.yaml']
    .filter((path) => entries.includes(path))
    .map((path) => read(path)?.text)
    .join('\n')
  return FORMATTERS.filter(({ name, sign }) => tools.includes(name) || entries.some((entry) => sign.test(entry))).map(
    ({ name, config }) => ({ path: `${CREW_DIR}/${config}`, text: renderTemplate(`scaffold/${name}.hbs`, {}) }),
  )
}
