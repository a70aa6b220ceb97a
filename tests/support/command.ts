import { execFile } from 'node:child_process'
import { fileURLToPath } from 'node:url'

const COMMAND = fileURLToPath(new URL('../../server/bin/sonde.js', import.meta.url))

/** Runs the built `sonde` to its end, with these settings and no others. */
export function runSonde(args: string[], env: Record<string, string | undefined>, cwd?: string) {
  return new Promise<{ status: unknown; stdout: string; stderr: string }>((resolve) => {
    const command = ['--liftoff-only', COMMAND, ...args]
    execFile(process.execPath, command, { env, cwd }, (error, stdout, stderr) =>
      resolve({ status: error ? error.code : 0, stdout, stderr }),
    )
  })
}
