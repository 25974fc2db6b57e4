// Enforces `documents.disjoint`: tickets that can run concurrently must not have overlapping scopes.

import { statSync } from 'node:fs'
import { join } from 'node:path'
import { patternOf } from '../../engine/state/writes.ts'
import { concurrentSets, type Node } from '../../engine/tasks/graph.ts'
import { tryOr } from '../../system/errors.ts'
import { type IsFile, isComparable, mayOverlap, PathFinder, type Region, regionsOf } from './regions.ts'

const MAX_STEPS = 3_000_000
/** The pairs grow with the square of the tickets, and only the first are shown. */
const MAX_PAIRS = 200

interface Scoped extends Node {
  scope: string[]
}

/** What is wrong with the scope of the ticket `id`. */
export interface Overlap {
  id: string
  message: string
}

/** A region and the tickets whose scope has it. Sets of tickets are bitsets, as returned by `concurrentSets`. */
interface Claim {
  region: Region
  places: number[]
  holders: bigint
  companions: bigint
}

export function overlapsAmong(tickets: Scoped[], isDelivered: (id: string) => boolean, isFile: IsFile): Overlap[] {
  const bit = (place: number): bigint => 1n << BigInt(place)
  const open = tickets.reduce((all, { id }, place) => (isDelivered(id) ? all : all | bit(place)), 0n)
  const concurrent = concurrentSets(tickets).map((others, place) => (open & bit(place) ? others & open : 0n))
  const idAt = (place: number): string => tickets[place]?.id ?? ''
  const overlaps: Overlap[] = []
  const claims = new Map<string, Claim>()
  for (const [place, { id, scope }] of tickets.entries()) {
    const others = concurrent[place]
    if (!others) continue
    const unsupported = scope.find((glob) => !isComparable(glob))
    if (unsupported)
      overlaps.push({
        id,
        message: `has "${unsupported}", which cannot be compared with others. Leave paths out with an item that starts with "!".`,
      })
    else if (!scope.length) {
      const [other = 0] = setBits(others)
      overlaps.push({ id, message: `is missing, so ${id} may change any file while ${idAt(other)} runs. Give it one.` })
    }
    for (const region of unsupported || !scope.length ? [] : regionsOf(scope, isFile)) {
      const key = JSON.stringify([region.glob, region.without])
      const claim = claims.get(key) ?? { region, places: [], holders: 0n, companions: 0n }
      claim.places.push(place)
      claim.holders |= bit(place)
      claim.companions |= others
      claims.set(key, claim)
    }
  }
  const finder = new PathFinder(isFile, MAX_STEPS)
  const pairs = new Set<string>()
  for (const [wide, narrow] of candidates([...claims.values()])) {
    const path = finder.commonPath(wide.region, narrow.region)
    const globs = `"${wide.region.glob}" and "${narrow.region.glob}"`
    if (finder.isExhausted) {
      const message = `is too intricate: the limit on comparing scopes was reached at ${globs}. Use fewer wildcards.`
      return [...overlaps, { id: idAt(wide.places[0] ?? 0), message }]
    }
    for (const place of path ? wide.places : []) {
      for (const other of setBits((concurrent[place] ?? 0n) & narrow.holders)) {
        const pair = [place, other].sort().join()
        if (pairs.has(pair)) continue
        const clash = wide === narrow ? `Both have "${wide.region.glob}"` : `${globs} both match ${path}`
        const message = `overlaps that of ${idAt(other)}, which could run at the same time. ${clash}. Narrow one, or let one need the other.`
        overlaps.push({ id: idAt(place), message })
        if (pairs.add(pair).size === MAX_PAIRS) return overlaps
      }
    }
  }
  return overlaps
}

/** Yields the pairs that may overlap. Claims are sorted by prefix, and a stack holds those that prefix this one. */
function* candidates(claims: Claim[]): Generator<[wide: Claim, narrow: Claim]> {
  const stack: Claim[] = []
  claims.sort(({ region: a }, { region: b }) => (a.prefix < b.prefix ? -1 : Number(a.prefix > b.prefix)))
  for (const narrow of claims) {
    stack.length = stack.findLastIndex(({ region }) => narrow.region.prefix.startsWith(region.prefix)) + 1
    stack.push(narrow)
    for (const wide of stack) {
      if (mayOverlap(wide.region, narrow.region) && wide.companions & narrow.holders) yield [wide, narrow]
    }
  }
}

function* setBits(set: bigint): Generator<number> {
  for (let rest = set; rest; rest &= rest - 1n) yield (rest & -rest).toString(2).length - 1
}

/**
 * `matchesGlobs` treats any name as a possible folder, so `src/cart.ts` would overlap a glob for all CSS files. So a name
 * with an extension counts as a file, unless the checkout or a scope has a folder of that name.
 */
export function createIsFile(root: string, tickets: Scoped[]): IsFile {
  const folders = new Set<string>()
  for (const pattern of tickets.flatMap(({ scope }) => scope).map(patternOf)) {
    for (const { index } of pattern.matchAll(/\//g)) folders.add(pattern.slice(0, index))
  }
  const isFolder = (path: string): boolean =>
    folders.has(path) ||
    tryOr(['ENOENT', 'ENOTDIR', 'EACCES', 'ELOOP', 'ENAMETOOLONG'], false, () =>
      statSync(join(root, path)).isDirectory(),
    )
  return (pattern) => /[^/.]\.[a-z][a-z\d]*$/.test(pattern) && !isFolder(pattern)
}
