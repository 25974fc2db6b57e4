import { statSync } from 'node:fs'
import { resolve } from 'node:path'
import { type Document, isNode, isScalar, isSeq, LineCounter, type Pair, visit, type YAMLMap } from 'yaml'
import type * as z from 'zod'
import { findEncodingError, readText } from '../system/text.ts'
import { describePath, type KeyPath, type Problem } from './problems.ts'
import { parseYaml, QUOTING_HINT, syntaxErrors, withoutFence, withoutTabs } from './syntax.ts'

export const MAX_FILE_KB = 128
export const MAX_ALIASES = 100

/** A user's YAML file, which collects what is wrong with it line by line. */
export class YamlFile {
  readonly problems: Problem[] = []
  /** Undefined if the file could not be parsed. Numbers are still text, so that `007` or `1.10` can be a name. */
  data: unknown
  private readonly lines = new LineCounter()
  private document: Document | undefined
  /** The pairs of each map by key, so that thousands of mistakes do not each search thousands of keys. */
  private readonly maps = new Map<unknown, Map<string, Pair>>()

  private constructor(readonly name: string) {}

  static fromText(name: string, text: string): YamlFile {
    const file = new YamlFile(name)
    const garbled = findEncodingError(text)
    if (garbled) file.problems.push({ file: name, ...garbled })
    // Text from a web page has no-break spaces, which look like spaces and are none to YAML or to a shell.
    else file.parse(withoutTabs(withoutFence(text.replace(/[\u00A0\u202F]/g, ' '))))
    return file
  }

  static read(folder: string, name: string): YamlFile {
    const path = resolve(folder, name)
    const stats = statSync(path, { throwIfNoEntry: false })
    if (!stats?.isFile()) return new YamlFile(name).reportAt(0, 'This is not a file.')
    return YamlFile.withinLimit(name, stats.size, () => readText(path))
  }

  /** Calls `read` only if the file's `size` in bytes is within the limit. */
  static withinLimit(name: string, size: number, read: () => string): YamlFile {
    if (size <= MAX_FILE_KB * 1024) return YamlFile.fromText(name, read())
    return new YamlFile(name).reportAt(0, `The file is over the limit of ${MAX_FILE_KB} KB.`)
  }

  /** Available even if the file has problems, since it may be valid in that version. */
  get version(): unknown {
    return this.document?.get('version')
  }

  /** Returns the data as `schema` parses it, or reports the problems. */
  check<T>(schema: z.ZodType<T>): T | undefined {
    if (this.data === undefined) return undefined
    const result = schema.safeParse(this.data)
    for (const issue of result.error?.issues ?? []) this.report(issue.path, issue.message)
    return result.data
  }

  report(path: KeyPath, message: string): void {
    this.problems.push(this.problemAt(path, message))
  }

  problemAt(path: KeyPath, message: string): Problem {
    const subject = path.length > 0 ? describePath(path) : 'The file'
    return { file: this.name, line: this.lineAt(this.offsetOf(path)), message: `${subject} ${message}` }
  }

  private parse(text: string): void {
    const documents = parseYaml(text, this.lines)
    const errors = documents.flatMap(({ errors, warnings }) => [...errors, ...warnings])
    for (const [offset, message] of syntaxErrors(text, errors)) this.reportAt(offset, message)
    // A closing `---` opens an empty document.
    const [document, second] = documents.filter(({ contents }) => !isScalar(contents) || contents.value !== null)
    if (second) this.reportAt(second.range[0], 'A second YAML document starts here. Remove the "---".')
    this.document = document
    if (this.problems.length === 0) this.data = document ? this.toData(document) : {}
  }

  private toData(document: Document): unknown {
    const anchors = new Set<string | undefined>()
    let aliases = 0
    visit(document, {
      Value: (_, node) => {
        anchors.add(node.anchor)
        if (isScalar(node) && typeof node.value === 'number') node.value = node.source
      },
      Alias: (_, { source, range }) => {
        const offset = range?.[0] ?? 0
        if (!anchors.has(source)) this.reportAt(offset, `*${source} names no anchor. ${QUOTING_HINT}`)
        if (++aliases === MAX_ALIASES + 1)
          this.reportAt(offset, `The file is over the limit of ${MAX_ALIASES} aliases.`)
      },
      Pair: (_, { key }) => {
        if (isNode(key) && !isScalar(key)) this.reportAt(key.range?.[0] ?? 0, `A key must be a word. ${QUOTING_HINT}`)
      },
    })
    visit(document, { Map: (_, map) => this.index(map) })
    if (this.problems.length > 0) return undefined
    try {
      return document.toJS({ maxAliasCount: MAX_ALIASES + 1 }) ?? {}
    } catch (error) {
      this.reportAt(
        0,
        `The aliases cannot be expanded within the limit of ${MAX_ALIASES}: ${(error as Error).message}.`,
      )
      return undefined
    }
  }

  private index(map: YAMLMap): void {
    const pairs = new Map<string, Pair>()
    this.maps.set(map, pairs)
    for (const pair of map.items) {
      // Each `<<` is a symbol of its own, and a map may have several.
      if (!isScalar(pair.key) || typeof pair.key.value === 'symbol') continue
      const key = String(pair.key.value)
      if (pairs.has(key))
        this.reportAt(pair.key.range?.[0] ?? 0, 'Map keys must be unique. This key is already set above.')
      else pairs.set(key, pair)
    }
  }

  /** The offset of the key at `path` or, if it is absent, of its nearest parent. */
  private offsetOf(path: KeyPath): number {
    let node: unknown = this.document?.contents
    let offset = 0
    for (const key of path) {
      const pair = this.maps.get(node)?.get(String(key))
      node = isSeq(node) ? node.items[Number(key)] : pair?.value
      const marker = pair?.key ?? node
      if (!isNode(marker)) break
      offset = marker.range?.[0] ?? offset
    }
    return offset
  }

  private lineAt(offset: number): number {
    return Math.max(1, this.lines.linePos(offset).line)
  }

  private reportAt(offset: number, message: string): this {
    this.problems.push({ file: this.name, line: this.lineAt(offset), message })
    return this
  }
}
