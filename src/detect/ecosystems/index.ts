import type { Ecosystem } from '../stack.ts'
import { node } from './node.ts'

export const ECOSYSTEMS: Ecosystem[] = [node]
