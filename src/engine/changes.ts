// The change set: which paths a task has changed in the checkout, from what and to what.
import { digest } from './digest.ts'
import type { Change, Changes, Version } from './state.ts'

/** Names the content of a change set, whichever commit it is applied to. A judge's verdict binds to this. */
export function fingerprintOf(changes: Changes): string {
  const content = Object.entries(changes)
    .filter(([, change]) => !change.output)
    .map(([path, change]) => `${path}\0${authoredIn(change)}`)
    .sort()
  return digest(content.join('\0'))
}

/** The file as its author left it, whatever has been merged into it since. */
export function authoredIn({ authored, after }: Change): Version {
  return authored ?? after
}

/** Adds later changes to a set. A path that is back where it began leaves it. */
export function mergeChanges(earlier: Changes, later: Changes): Changes {
  const merged = new Map(Object.entries(earlier))
  for (const [path, change] of Object.entries(later)) {
    const known = merged.get(path)
    const combined = { ...known, authored: undefined, ...change, before: known ? known.before : change.before }
    if (combined.before === combined.after) merged.delete(path)
    else merged.set(path, combined)
  }
  return Object.fromEntries(merged)
}

export function isSameChanges(one: Changes, other: Changes): boolean {
  return JSON.stringify(one) === JSON.stringify(other)
}

export function pathsWhere(changes: Changes, test: (change: Change, path: string) => unknown): string[] {
  return Object.entries(changes).flatMap(([path, change]) => (test(change, path) ? [path] : []))
}

/** One side of a change set, or of some of its paths. */
export function versionsOf(changes: Changes, side: 'before' | 'after', paths?: string[]): Map<string, Version> {
  return new Map((paths ?? Object.keys(changes)).map((path) => [path, changes[path]?.[side] ?? null]))
}
