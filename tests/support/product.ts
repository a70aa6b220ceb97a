import { spawn, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { fileURLToPath } from 'node:url'
import { createStorage } from './database.ts'
import { freePort } from './ports.ts'

const COMMAND = fileURLToPath(new URL('../../server/bin/sonde.js', import.meta.url))
const WASM_FLAGS = process.execArgv.filter((flag) => flag === '--liftoff-only')

/**
 * The built product, started as an operator would: `sonde serve` in a process of its own. Unless
 * it is a `firstStart`, its database has been initialised already, which saves many seconds.
 */
export async function startProduct(
  settings: Record<string, string> = {},
  { firstStart = false } = {},
) {
  const storage = await createStorage(firstStart ? { embedded: true, empty: true } : {})
  const [port, dnsPort] = [await freePort(), await freePort()]
  const url = `http://127.0.0.1:${port}`
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('SONDE_'))
  const env = {
    ...Object.fromEntries(inherited),
    AWS_EC2_METADATA_DISABLED: 'true',
    ...storage.settings,
    SONDE_PORT: String(port),
    SONDE_DNS_PORT: String(dnsPort),
    SONDE_DNS_UPSTREAM: `127.0.0.1:${await freePort()}`,
    ...settings,
  }
  let child: ChildProcess
  let output = ''

  async function start() {
    const printedBefore = output.length
    child = spawn(process.execPath, [...WASM_FLAGS, COMMAND, 'serve'], { env })
    await new Promise<void>((resolve, reject) => {
      const read = (chunk: Buffer) => {
        output += chunk
        if (output.slice(printedBefore).includes(url)) resolve()
      }
      child.stdout!.on('data', read)
      child.stderr!.on('data', read)
      child.once('exit', () => reject(new Error(`sonde serve ended:\n${output}`)))
    })
  }

  async function halt(signal: NodeJS.Signals = 'SIGTERM') {
    if (child.exitCode !== null || child.signalCode !== null) return
    child.kill(signal)
    await once(child, 'exit')
  }

  await start()
  return {
    url,
    dnsPort,
    dataDir: storage.settings.SONDE_DATA_DIR!,
    env,
    output: () => output,
    pid: () => child.pid,
    /** Ends the process and keeps its data, for `start` to open again. */
    halt,
    start,
    async stop() {
      await halt()
      await storage.remove()
    },
  }
}

export type Product = Awaited<ReturnType<typeof startProduct>>
