import { spawn, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { fileURLToPath } from 'node:url'
import { outsideEnvironment } from './outside.ts'
import { freePort } from './ports.ts'

const COMMAND = fileURLToPath(new URL('../../server/bin/sonde.js', import.meta.url))
/** A test's server is gone before optimising its WebAssembly would pay. A benchmark's is not. */
const WASM_FLAGS = process.env.SONDE_TEST_RUN_DIR ? ['--liftoff-only'] : []

type Environment = Record<string, string | undefined>

/**
 * This process's environment without its Sonde settings, and an upstream where nothing answers.
 * The wizard turns public feeds on, so their mirror is a path of the product's own that has none.
 */
export async function productEnvironment(settings: Record<string, string>): Promise<Environment> {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('SONDE_'))
  return {
    ...Object.fromEntries(inherited),
    AWS_EC2_METADATA_DISABLED: 'true',
    SONDE_DNS_UPSTREAM: `127.0.0.1:${await freePort()}`,
    SONDE_FEED_MIRROR: `http://127.0.0.1:${settings.SONDE_PORT ?? (await freePort())}/api/v1/no-feeds`,
    ...settings,
  }
}

/** One `sonde serve`, not yet started. It is ready once it prints `publicUrl`. */
export function serveProcess(
  publicUrl: string,
  environment: () => Environment,
  installedIn?: string,
) {
  let child: ChildProcess | undefined
  let output = ''

  async function start() {
    const printedBefore = output.length
    const env = environment()
    const started = installedIn
      ? spawn('npx', ['--no', 'sonde', 'serve'], {
          env: outsideEnvironment(env),
          cwd: installedIn,
          detached: true,
        })
      : spawn(process.execPath, [...WASM_FLAGS, COMMAND, 'serve'], { env })
    child = started
    await new Promise<void>((resolve, reject) => {
      const read = (chunk: Buffer) => {
        output += chunk
        if (output.slice(printedBefore).includes(publicUrl)) resolve()
      }
      started.stdout.on('data', read)
      started.stderr.on('data', read)
      started.once('exit', () => reject(new Error(`sonde serve ended:\n${output}`)))
    })
  }

  /** Ends the process and keeps its data, for `start` to open again. */
  async function halt(signal: NodeJS.Signals = 'SIGTERM') {
    if (!child || child.exitCode !== null || child.signalCode !== null) return
    // Under npx the server is a grandchild, so the whole group is signalled, as Ctrl+C would.
    if (installedIn) process.kill(-child.pid!, signal)
    else child.kill(signal)
    await once(child, installedIn ? 'close' : 'exit')
  }

  return {
    start,
    halt,
    output: () => output,
    pid: () => child?.pid,
    exitCode: () => child?.exitCode,
  }
}
