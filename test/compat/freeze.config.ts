import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: { include: ['test/compat/freeze.ts'], globalSetup: 'test/support/install.ts', testTimeout: 180_000 },
})
