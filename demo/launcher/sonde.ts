import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { fileURLToPath } from 'node:url'
import type { OnStop, Settings } from './example.ts'

const COMMAND = fileURLToPath(new URL('../../server/bin/sonde.js', import.meta.url))

export interface OwnSonde {
  url: string
}

/** Runs `sonde serve` on free ports and a folder that is deleted afterwards. */
export async function startSonde(settings: Settings, onStop: OnStop): Promise<OwnSonde> {
  const folder = await mkdtemp(join(tmpdir(), 'sonde-example-'))
  onStop(() => rm(folder, { recursive: true, force: true }))

  // The shell's own settings could lead to a real database, mail server or AWS account.
  const inherited = Object.entries(process.env).filter(([name]) => !/^(SONDE|AWS)_/.test(name))
  const env = {
    ...Object.fromEntries(inherited),
    SONDE_DATA_DIR: folder,
    SONDE_PORT: '0',
    SONDE_DNS_PORT: '0',
    SONDE_DNS_UPSTREAM: '127.0.0.1:9',
    ...settings,
  }
  const server = spawn(process.execPath, [COMMAND, 'serve'], {
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  const exited = once(server, 'exit')
  onStop(() => server.kill() && exited)

  const url = await new Promise<string>((resolve, reject) => {
    createInterface(server.stdout).on('line', (line) => {
      const address = /^Sonde is ready at (\S+)/.exec(line)?.[1]
      if (address) resolve(address)
    })
    exited.then(() => reject(new Error('Sonde ended before it was ready.')), reject)
  })
  return { url }
}

/** The origin of a Sonde that runs already. */
export async function existingSonde(address: string): Promise<string> {
  if (!/^https?:\/\//.test(address) || !URL.canParse(address)) {
    throw new Error('SONDE_URL must be a whole address, such as https://sonde.example.')
  }
  const { origin } = new URL(address)
  const signal = AbortSignal.timeout(30_000)
  const health = await fetch(`${origin}/healthz`, { signal }).catch(() => undefined)
  if (!health?.ok) throw new Error(`No Sonde answers at ${origin}. Check SONDE_URL.`)
  return origin
}
