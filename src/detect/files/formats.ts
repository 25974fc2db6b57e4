import { parseEnv } from 'node:util'
import { XMLParser } from 'fast-xml-parser'
import JSON5 from 'json5'
import { parse as parseToml } from 'smol-toml'
import { parseAllDocuments } from 'yaml'

const xmlParser = new XMLParser({ ignoreAttributes: false, attributeNamePrefix: '', parseTagValue: false })

function yamlDocuments(text: string): unknown[] {
  const documents = parseAllDocuments(text, { merge: true, uniqueKeys: false, logLevel: 'error' })
  const values = documents.map((document) => {
    if (document.errors[0]) throw document.errors[0]
    return document.toJS()
  })
  return values.filter((value) => value !== null)
}

/** Each parser throws on text that is not in its format. */
export const FORMATS = {
  json: (text: string): unknown => JSON.parse(text),
  /** JSON with comments and trailing commas. */
  jsonc: (text: string): unknown => JSON5.parse(text),
  toml: (text: string): unknown => parseToml(text),
  yaml: (text: string): unknown => yamlDocuments(text)[0],
  yamlDocuments,
  xml: (text: string): unknown => xmlParser.parse(text.trimStart(), true),
  env: (text: string): unknown => parseEnv(text),
}

export type Format = keyof typeof FORMATS
