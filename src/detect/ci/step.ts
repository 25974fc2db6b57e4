/** A step that CI runs on pushes or pull requests, and whose failure fails the run. */
export interface CiStep {
  file: string
  /** The job and the step, as a reader finds them in the file. */
  name: string
  /** Shell commands. A step in a matrix appears once for each distinct script that the matrix produces. */
  script: string
  /** Relative to the top of the repository. */
  directory: string
  /** Set if `script` approximates an action, which brings its own tool and arguments. */
  isAction?: boolean
}

/** Whether the name suggests a workflow or job that releases, deploys or autofixes, and checks nothing. */
export function isReleaseName(name: string): boolean {
  return /release|deploy|publish|pages|autofix/i.test(name) && !/test|check|lint|\bci\b/i.test(name)
}

/** Whether each side of every `||` in `condition` matches `pattern`. */
export function holdsOnlyFor(condition: string, pattern: RegExp): boolean {
  return condition.split('||').every((alternative) => pattern.test(alternative))
}

/** Bounds the product of a matrix. */
const MAX_VARIANTS = 64

/** Returns `text` once for each combination of the variables that it uses. `pattern` captures a variable's name. */
export function variantsOf(text: string, pattern: RegExp, valuesOf: (name: string) => string[]): string[] {
  const uses = new Map([...text.matchAll(pattern)].map(([use, name = '']) => [use, valuesOf(name)]))
  let variants = [text]
  for (const [use, values] of uses) {
    if (values.length === 0) continue
    variants = variants
      .flatMap((variant) => values.map((value) => variant.split(use).join(value)))
      .slice(0, MAX_VARIANTS)
  }
  return [...new Set(variants)]
}
