import { describeDetection } from '../../detect/describe.ts'
import { detect } from '../../detect/detect.ts'
import { findCheckout } from '../../git/root.ts'
import { show } from '../output.ts'
import type { Invocation } from '../spec.ts'

export async function run({ cwd, flags }: Invocation<{ json?: boolean }>): Promise<void> {
  show(flags, await detect(findCheckout(cwd) ?? cwd), describeDetection)
}
