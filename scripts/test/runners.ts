import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { ignoreProxies } from '../../tests/support/proxies.ts'
import type { Tally } from './tally.ts'

interface Report {
  numPassedTests: number
  numFailedTests: number
  testResults: { assertionResults: { fullName: string; failureMessages: string[] }[] }[]
}

const MESSAGE_LENGTH = 600

/** For suites whose single tests install packages or cause outages. */
export const PATIENT = '--testTimeout=600000'

function describeFailures(report?: Report): string[] {
  return (report?.testResults ?? [])
    .flatMap(({ assertionResults }) => assertionResults)
    .flatMap(({ fullName, failureMessages: [message] }) =>
      message ? [`Failed: ${fullName}\n${message.slice(0, MESSAGE_LENGTH)}\n`] : [],
    )
}

/** Runs a test runner that writes a JSON report to the file it is given. */
async function run(command: (reportFile: string) => string[]): Promise<Tally> {
  const folder = mkdtempSync(join(tmpdir(), 'sonde-report-'))
  const file = join(folder, 'report.json')
  ignoreProxies()
  const env = { ...process.env, TEST_REPORT_FILE: file }
  const [status] = await once(
    spawn(process.execPath, command(file), { stdio: 'inherit', env }),
    'exit',
  )
  const report = existsSync(file) ? (JSON.parse(readFileSync(file, 'utf8')) as Report) : undefined
  rmSync(folder, { recursive: true })

  // A runner that crashes, or a file that cannot load, fails without any failed test.
  const broke = status !== 0 || !report
  return {
    passed: report?.numPassedTests ?? 0,
    failed: Math.max(report?.numFailedTests ?? 0, broke ? 1 : 0),
    failures: describeFailures(report),
  }
}

/** `paths` are folders or files under `tests`, and `flags` are vitest's. */
export function runVitest(paths: string[], flags: string[] = []): Promise<Tally> {
  return run((file) => [
    'node_modules/vitest/vitest.mjs',
    'run',
    ...paths.map((path) => `tests/${path}`),
    ...flags,
    '--reporter=default',
    '--reporter=json',
    `--outputFile.json=${file}`,
  ])
}

export function runElementTests(): Promise<Tally> {
  return run(() => ['node_modules/@web/test-runner/dist/bin.js'])
}
