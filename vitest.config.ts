import { defineConfig, type TestProjectConfiguration } from 'vitest/config'

function suite(name: string, testTimeout: number): TestProjectConfiguration {
  return {
    test: {
      name,
      include: [`tests/${name}/**/*.test.ts`],
      env: { AWS_EC2_METADATA_DISABLED: 'true' },
      // A test's database is gone before optimising its WebAssembly would pay.
      execArgv: ['--liftoff-only'],
      testTimeout,
      hookTimeout: 180_000,
      expect: { poll: { timeout: 30_000 } },
    },
  }
}

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      suite('core', 60_000),
      suite('server', 120_000),
      suite('journeys', 180_000),
      suite('peers', 180_000),
      suite('samples', 120_000),
    ],
  },
})
