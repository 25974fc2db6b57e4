import { readdirSync, readFileSync } from 'node:fs'
import Handlebars from 'handlebars'
import { stringify } from 'yaml'
import { packagePath } from '../package.ts'

const PARTIALS = 'shared/partials'

const handlebars = Handlebars.create()
handlebars.registerHelper({
  /** `{{join items ", "}}` */
  join: (items: string[], separator: string) => items.join(separator),
  /** A value on one line of YAML, quoted where it must be. */
  yaml: (value: unknown) => {
    const written = stringify(value, { lineWidth: 0, collectionStyle: 'flow', flowCollectionPadding: false }).trimEnd()
    return written.includes('\n') ? JSON.stringify(value) : written
  },
  /** Markdown code that survives backticks in the text. */
  code: (text: string) => {
    const fence = '`'.repeat(Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length)) + 1)
    return fence.length > 1 ? `${fence} ${text} ${fence}` : `${fence}${text}${fence}`
  },
})

function read(...path: string[]): string {
  return readFileSync(packagePath('templates', ...path), 'utf8')
}

/** Text that several prompts share, as in `{{> reviewing}}`. */
function partials(): Record<string, Handlebars.TemplateDelegate> {
  const files = readdirSync(packagePath('templates', PARTIALS))
  return Object.fromEntries(files.map((file) => [file.replace(/\..*/, ''), compile(read(PARTIALS, file))]))
}

function compile(text: string): Handlebars.TemplateDelegate {
  return handlebars.compile(text, { noEscape: true })
}

/** Renders the file at `path` under templates/. Values are inserted as they are, and never read as templates. */
export function renderTemplate(path: string, data: object): string {
  return compile(read(path))(data, { partials: partials() })
}
