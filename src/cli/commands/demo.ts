import { runDemo } from '../../demo/demo.ts'
import { print } from '../output.ts'

export function run(): Promise<void> {
  return runDemo(print)
}
