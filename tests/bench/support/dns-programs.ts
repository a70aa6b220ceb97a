import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { promisify } from 'node:util'
import { freePort } from '../../support/ports.ts'

const env = { PATH: `${process.env.PATH}:/usr/sbin` }

/** dnsmasq on loopback. It reads none of the system's files, so it knows only the servers given. */
export async function startDnsmasq(options: string[]) {
  const port = await freePort()
  const alone = ['--conf-file=/dev/null', '--no-resolv', '--no-hosts', '--pid-file=']
  const at = ['--bind-interfaces', '--listen-address=127.0.0.1', `--port=${port}`]
  const foreground = ['--keep-in-foreground', '--log-facility=-']
  const child = spawn('dnsmasq', [...alone, ...at, ...foreground, ...options], {
    env,
    stdio: ['ignore', 'ignore', 'pipe'],
  })
  const [line] = (await once(child.stderr, 'data')) as [Buffer]
  if (!line.includes('started')) throw new Error(String(line))
  return { port, pid: child.pid!, stop: () => void child.kill() }
}

async function dnsperf(port: number, file: string, options: string[]) {
  const args = ['-s', '127.0.0.1', '-p', String(port), '-d', file, '-n', '1', ...options]
  const { stdout } = await promisify(execFile)('dnsperf', args, { env, maxBuffer: 2 ** 28 })
  const figure = (label: string) => Number(new RegExp(`${label}:\\s+([\\d.]+)`).exec(stdout)![1])
  const [answered, lost] = [figure('Queries completed'), figure('Queries lost')]
  if (/SERVFAIL|REFUSED/.test(stdout)) throw new Error(`Queries failed:\n${stdout.slice(-700)}`)
  return { stdout, answered, lost, perSecond: figure('Queries per second') }
}

/** Asks every query of the file once, 100 at a time. */
export const askFlatOut = (port: number, file: string) => dnsperf(port, file, ['-q', '100'])

/** Asks at a fixed rate, and gives percentiles of the time to an answer in milliseconds. */
export async function askSteadily(port: number, file: string, perSecond: number) {
  const run = await dnsperf(port, file, ['-Q', String(perSecond), '-v'])
  const times = [...run.stdout.matchAll(/^> \w+ \S+ \w+ ([\d.]+)$/gm)]
    .map(([, seconds]) => Number(seconds) * 1000)
    .sort((one, other) => one - other)
  const at = (share: number) => times[Math.floor(times.length * share)]!
  return { ...run, median: at(0.5), p99: at(0.99) }
}
