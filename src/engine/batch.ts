// What `start` asks for: which documents to deliver, and how.
import type { Mode } from './setup.ts'

export interface Order {
  mode: Mode
  /** The last step to run for now. */
  until: string | null
  /** The full name of the branch that it lands on. */
  target: string
}

export interface Batch {
  /** Folders and files from the repository's root, and ids. What appears under a folder meanwhile joins in. */
  paths: string[]
  ids: string[]
  lanes: number
  order: Order
}
