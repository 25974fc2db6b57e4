import { unlessRefused } from '../git/service-failure.ts'
import type { ForgeClient } from './client.ts'

/** Limited because a build matrix fails many jobs for one cause. */
export const MAX_FAILED_JOBS = 3

/** Returns '' if the log has expired or the token cannot read it, since the failure should still be reported. */
export async function readJobLog(client: ForgeClient, path: string): Promise<string> {
  return (await client.text(path).catch(unlessRefused)) ?? ''
}
