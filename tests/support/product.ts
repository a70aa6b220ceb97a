import { spawn, type ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { freePort } from './ports.ts'

const COMMAND = fileURLToPath(new URL('../../server/bin/sonde.js', import.meta.url))

/** The built product, started as an operator would: `sonde serve` in a process of its own. */
export async function startProduct(settings: Record<string, string> = {}) {
  const dataDir = await mkdtemp(join(tmpdir(), 'sonde-product-'))
  const [port, dnsPort] = [await freePort(), await freePort()]
  const url = `http://127.0.0.1:${port}`
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('SONDE_'))
  const env = {
    ...Object.fromEntries(inherited),
    AWS_EC2_METADATA_DISABLED: 'true',
    SONDE_DATA_DIR: dataDir,
    SONDE_PORT: String(port),
    SONDE_DNS_PORT: String(dnsPort),
    SONDE_DNS_UPSTREAM: `127.0.0.1:${await freePort()}`,
    ...settings,
  }
  let child: ChildProcess
  let output = ''

  async function start() {
    const printedBefore = output.length
    child = spawn(process.execPath, [COMMAND, 'serve'], { env })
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
    dataDir,
    env,
    output: () => output,
    /** Ends the process and keeps its data, for `start` to open again. */
    halt,
    start,
    async stop() {
      await halt()
      await rm(dataDir, { recursive: true, force: true })
    },
  }
}

export type Product = Awaited<ReturnType<typeof startProduct>>
