import { lingui } from '@lingui/vite-plugin'
import { defineConfig, type TestProjectConfiguration } from 'vitest/config'

function suite(name: string, testTimeout: number): TestProjectConfiguration {
  return {
    // The server imports its PO catalogues.
    plugins: [lingui()],
    test: {
      name,
      include: [`tests/${name}/**/*.test.ts`],
      env: { AWS_EC2_METADATA_DISABLED: 'true' },
      // A test's database is gone before optimising its WebAssembly would pay.
      execArgv: ['--liftoff-only'],
      // Files share their worker's modules and embedded databases, which take seconds to load.
      isolate: false,
      testTimeout,
      hookTimeout: 180_000,
      // CI repeats only a failure's message, so that must show the values.
      chaiConfig: { truncateThreshold: 250 },
      expect: { poll: { timeout: 30_000 } },
    },
  }
}

export default defineConfig({
  test: {
    // More than CI's two cores, since many tests wait for a browser, a process or a timer.
    maxWorkers: 3,
    globalSetup: 'tests/support/run-folder.ts',
    projects: [
      suite('contract', 60_000),
      suite('core', 60_000),
      suite('project', 60_000),
      suite('server', 120_000),
      suite('journeys', 180_000),
      suite('embedding', 240_000),
      suite('peers', 180_000),
      suite('faults', 600_000),
      suite('outside', 600_000),
      suite('samples', 120_000),
    ],
  },
})
