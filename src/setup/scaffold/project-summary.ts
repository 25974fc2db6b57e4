import { Lexer, type Token, type Tokens } from 'marked'
import { splitFrontMatter } from '../../config/front-matter.ts'
import { Folder } from '../../detect/files/folder.ts'
import { findProjects } from '../../detect/projects.ts'
import { sourcesOfTruth } from '../../detect/sources.ts'
import type { Setup } from '../../engine/setup/setup.ts'
import { recentSubjects } from '../../git/history.ts'
import { CONVENTIONAL } from '../../pipeline/land/message.ts'
import { oneLine } from '../../system/truncate.ts'

/** Facts about a project that need no model. Every role reads them, so each part has a size limit in bytes. */
export interface ProjectSummary {
  name: string
  sourcesOfTruth: Setup['sourcesOfTruth']
  /** One line each, such as `Layout: src/ test/`. */
  facts: string[]
}

const MAX_BYTES = { name: 60, about: 140, layout: 110, subject: 50 }
const INTRODUCTION = /^[\P{L}]*(about|overview|intro(duction)?|description|summary|synopsis|what(.s| is))\b/iu

export async function summarizeProject(root: string): Promise<ProjectSummary> {
  const folder = await Folder.open(root)
  const [{ stacks }] = findProjects(folder)
  const facts = {
    About: truncate(stacks.find((stack) => stack.description)?.description ?? readmeOpening(folder), MAX_BYTES.about),
    Layout: truncate(layout(folder), MAX_BYTES.layout),
    Commits: await commitStyle(root),
  }
  // A workspace's root package is often just called "root".
  const name = stacks.find((stack) => stack.name && !/^(root|monorepo)$/.test(stack.name))?.name ?? folder.name
  return {
    name: truncate(name, MAX_BYTES.name) || 'project',
    sourcesOfTruth: sourcesOfTruth(folder),
    facts: Object.entries(facts).flatMap(([label, fact]) => (fact ? `${label}: ${fact}` : [])),
  }
}

/** The first paragraph of prose in the README's introduction, past its title, badges and rows of links. */
function readmeOpening(folder: Folder): string {
  const file = folder.find(/^readme(\.md|\.markdown|\.txt)?$/i)
  const opening = file ? folder.text(file).slice(0, 10_000) : ''
  const blocks = Lexer.lex(splitFrontMatter(opening).body)
  const isProse = (token: Token): boolean => token.type === 'text' && /\p{L}.*\p{L}/u.test(token.raw)
  // Text under a later heading is about that heading's topic, such as installation.
  const isIntroduction = (heading: Token | undefined): boolean =>
    !heading || isTitle(heading) || INTRODUCTION.test(plainText(heading))
  const isTitle = (heading: Token): boolean =>
    heading === blocks.find(isHeading) && (heading === blocks[0] || (heading as Tokens.Heading).depth === 1)
  const paragraph = blocks
    .filter((_, index) => isIntroduction(blocks.slice(0, index).findLast(isHeading)))
    .find((block) => block.type === 'paragraph' && block.tokens?.some(isProse))
  return paragraph ? plainText(paragraph) : ''
}

function isHeading({ type }: Token): boolean {
  return type === 'heading'
}

function plainText(token: Token): string {
  if (token.type === 'image' || token.type === 'html') return ''
  if ('tokens' in token && token.tokens) return token.tokens.map(plainText).join('')
  return 'text' in token ? token.text : ' '
}

/** The top-level folders, ordered by file count, descending. */
function layout(folder: Folder): string {
  const sizes = new Map<string, number>()
  for (const file of folder.files) {
    const top = file.slice(0, file.indexOf('/') + 1)
    if (top && !top.startsWith('.')) sizes.set(top, (sizes.get(top) ?? 0) + 1)
  }
  const ranked = [...sizes].sort(([, a], [, b]) => b - a)
  return ranked.map(([top]) => top).join(' ')
}

async function commitStyle(root: string): Promise<string> {
  const subjects = await recentSubjects(root)
  // Too few commits to infer a style from.
  if (subjects.length < 3) return ''
  const conventional = subjects.filter((subject) => CONVENTIONAL.test(subject))
  if (conventional.length > subjects.length / 2) return 'Conventional Commits'
  const ownStyle = subjects.find((subject) => !conventional.includes(subject)) ?? ''
  return `like "${truncate(ownStyle, MAX_BYTES.subject)}"`
}

/** Returns `text` on one line and within `bytes`, cut at a word boundary if possible. */
function truncate(text: string, bytes: number): string {
  const line = oneLine(text)
  if (Buffer.byteLength(line) <= bytes) return line
  const { read } = new TextEncoder().encodeInto(line, new Uint8Array(bytes - Buffer.byteLength('…')))
  return `${line.slice(0, read).replace(/ \S*$/, '')}…`
}
