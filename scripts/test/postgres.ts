import { execFileSync } from 'node:child_process'
import { existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

const INSTALLATIONS = '/usr/lib/postgresql'

export interface Postgres {
  url: string
  stop(): void
}

function programs(): string {
  const version = existsSync(INSTALLATIONS) ? readdirSync(INSTALLATIONS).sort().at(-1) : undefined
  if (!version) throw new Error("PostgreSQL was not found. Install Debian's postgresql package.")
  return join(INSTALLATIONS, version, 'bin')
}

/** Starts a throwaway server from Debian's package, on loopback. */
export function startPostgres(port: number): Postgres {
  const folder = mkdtempSync(join(tmpdir(), 'sonde-postgres-'))
  const data = join(folder, 'data')
  // PostgreSQL refuses to run as root.
  const isRoot = process.getuid?.() === 0
  if (isRoot) execFileSync('chown', ['postgres', folder])

  function run(program: string, ...args: string[]): void {
    const path = join(programs(), program)
    const options = {
      cwd: folder,
      stdio: ['ignore', 'ignore', 'inherit'] as ['ignore', 'ignore', 'inherit'],
    }
    if (isRoot) execFileSync('runuser', ['-u', 'postgres', '--', path, ...args], options)
    else execFileSync(path, args, options)
  }

  run('initdb', '--auth=trust', '--encoding=UTF8', '--username=postgres', '--no-sync', data)
  const flags = `-p ${port} -k ${folder} -c listen_addresses=127.0.0.1`
  run('pg_ctl', 'start', '--wait', '-D', data, '-l', join(folder, 'log'), '-o', flags)
  return {
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    stop() {
      run('pg_ctl', 'stop', '--wait', '--mode=fast', '-D', data)
      rmSync(folder, { recursive: true })
    },
  }
}
