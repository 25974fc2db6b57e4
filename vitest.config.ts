import { configDefaults, defineConfig } from 'vitest/config'

// The end of a file's name says its tier. A file with none of these suffixes holds use cases.
const SUFFIXES = ['unit', 'smoke', 'slow', 'system']
const filesOf = (suffix: string) => `test/**/*.${suffix}.test.ts`

// These only end a test that hangs. Nothing here measures speed.
const timeouts = { testTimeout: 180_000, hookTimeout: 60_000 }
const waitMs = Number(process.env.TEST_WAIT_SECONDS) * 1000 || undefined
const installed = { globalSetup: 'test/support/install.ts' }
const ownEnvironment = { setupFiles: 'test/support/own-environment.ts' }
const inProcess = { ...installed, ...ownEnvironment, provide: { inProcess: true } }

const tiers = [
  { name: 'unit', include: [filesOf('unit')], ...ownEnvironment },
  {
    name: 'use-case',
    include: ['test/**/*.test.ts'],
    exclude: [...configDefaults.exclude, ...SUFFIXES.map(filesOf)],
    ...inProcess,
  },
  { name: 'smoke', include: [filesOf('smoke')], ...installed, provide: { asInstalled: true } },
  { name: 'slow', include: [filesOf('slow')], ...inProcess },
  { name: 'system', include: [filesOf('system')], ...installed },
]

export default defineConfig({
  test: {
    reporters: ['default', './scripts/count-reporter.mjs'],
    // Tests spend much of their time waiting, so this keeps two cores busy.
    maxWorkers: 4,
    projects: tiers.map((tier) => ({
      test: {
        ...tier,
        ...timeouts,
        // Files share a worker, which then compiles the source only once.
        isolate: false,
        provide: { ...tier.provide, waitMs },
      },
    })),
  },
})
