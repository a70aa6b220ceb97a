import { createWriteStream } from 'node:fs'
import { pipeline } from 'node:stream/promises'

const LINES_A_CHUNK = 1000
const START = Date.parse('2025-03-05T00:00:00Z')

const clock = (n: number) => new Date(START + n * 7).toISOString().slice(11, 23)
const client = (n: number) => `10.0.${n % 4}.${(n * 7) % 250}`
/** One in a thousand is under a listed domain. */
const name = (n: number) =>
  n % 1000 === 0 ? `www.bad${n % 999_983}.example` : `cdn${n % 7}.site${(n * 31) % 50_021}.example`

export const LINES = {
  bind: (n: number) =>
    `05-Mar-2025 ${clock(n)} client @0x7f2a4c0 ${client(n)}#${1024 + (n % 60_000)} (${name(n)}): query: ${name(n)} IN A +E(0) (10.0.0.53)`,
  dnsmasq: (n: number) =>
    `Mar  5 ${clock(n).slice(0, 8)} dnsmasq[411]: ` +
    (n % 2
      ? `reply ${name(n - 1)} is 203.0.113.${n % 250}`
      : `query[A] ${name(n)} from ${client(n)}`),
  iptables: (n: number) =>
    `Mar  5 ${clock(n).slice(0, 8)} gateway kernel: ACCEPT IN=eth1 OUT=eth0 SRC=${client(n)} DST=${n % 1000 ? '203.0.113' : '198.51.100'}.${n % 250} LEN=60 TOS=0x00 PREC=0x00 TTL=63 ID=${n % 65_536} DF PROTO=TCP SPT=${1024 + (n % 60_000)} DPT=443 WINDOW=64240 RES=0x00 SYN URGP=0`,
}

/** Writes at least `bytes`, and gives the number of lines. */
export async function writeLog(path: string, line: (n: number) => string, bytes: number) {
  let lines = 0
  function* chunks() {
    for (let written = 0; written < bytes;) {
      const chunk = Array.from({ length: LINES_A_CHUNK }, () => `${line(lines++)}\n`).join('')
      written += chunk.length
      yield chunk
    }
  }
  await pipeline(chunks, createWriteStream(path))
  return lines
}
