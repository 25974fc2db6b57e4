import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: { include: ['test/bench/*.bench.ts'], globalSetup: 'test/support/install.ts', testTimeout: 3_600_000 },
})
