// The system's Chromium, with a throwaway home and profile, and no way to any host but this one.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { chromium } from 'playwright-core'
import { findOnPath } from './prerequisites.mjs'

export async function startChromium() {
  const home = mkdtempSync(join(tmpdir(), 'agentcrew-chromium-'))
  const browser = await chromium.launch({
    executablePath: findOnPath('chromium'),
    env: { HOME: home, PATH: '/usr/bin:/bin' },
    args: [
      '--disable-background-networking',
      '--no-proxy-server',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  })
  return {
    browser,
    async close() {
      await browser.close()
      rmSync(home, { recursive: true, force: true, maxRetries: 10 })
    },
  }
}
