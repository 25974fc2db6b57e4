// Paths as plain text, with forward slashes.

/** Whether `path` is `folder`, or lies below it. The empty folder is the repository's root. */
export function isWithin(path: string, folder: string): boolean {
  return !folder || `${path}/`.startsWith(`${folder}/`)
}

/** Whether a relative path, as `path.relative` gives one, leads out of its folder. */
export function leadsOutside(path: string): boolean {
  return isWithin(path, '..')
}
