import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'

const EXAMPLE = join(import.meta.dirname, '../../deploy/nginx.conf')
const TEMPORARY_FOLDERS = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi']

interface TlsFiles {
  cert: string
  key: string
}

/** The documented example, with nothing changed but its ports. */
function configuration(folder: string, port: number, upstreamPorts: number[], tls?: TlsFiles) {
  const secure = tls
    ? ` ssl http2; ssl_certificate ${tls.cert}; ssl_certificate_key ${tls.key}`
    : ''
  const site = readFileSync(EXAMPLE, 'utf8')
    .replace('listen 80;', `listen 127.0.0.1:${port}${secure};`)
    .replace(/:808(\d) /g, (_, place) => `:${upstreamPorts[place - 1]} `)
  return `
    daemon off;
    master_process off;
    pid ${folder}/nginx.pid;
    error_log stderr;
    events { worker_connections 1024; }
    http {
      access_log off;
      ${TEMPORARY_FOLDERS.map((name) => `${name}_temp_path ${folder}/${name};`).join('\n')}
      ${site}
    }
  `
}

/** Debian's nginx on loopback, with all its files in `folder`. */
export async function startNginx(
  folder: string,
  port: number,
  upstreamPorts: number[],
  tls?: TlsFiles,
) {
  const file = join(folder, 'nginx.conf')
  writeFileSync(file, configuration(folder, port, upstreamPorts, tls))
  const env = { PATH: `${process.env.PATH}:/usr/sbin` }
  const child = spawn('nginx', ['-e', 'stderr', '-p', folder, '-c', file], { env })
  let output = ''
  child.stderr.on('data', (chunk) => (output += chunk))
  await once(child, 'spawn')
  const exited = once(child, 'exit')
  // It writes this file once it listens.
  while (!existsSync(join(folder, 'nginx.pid'))) {
    if (child.exitCode !== null) throw new Error(`nginx ended:\n${output}`)
    await sleep(10)
  }
  return {
    output: () => output,
    async stop() {
      child.kill()
      await exited
    },
  }
}
