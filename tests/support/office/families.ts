import { HOUR, MINUTE, SECOND, type Actor } from './machine.ts'
import { outsideAddress, siteName, WORDS } from './names.ts'
import { BASE32, BASE36, HEX, LETTERS, type Random } from './random.ts'

export interface Family {
  detector: 'DGA' | 'Beaconing' | 'DNS tunnelling' | 'Network scan'
  name: string
  /** The actor's machine is on only from the moment of infection. */
  run(actor: Actor): void
}

const REFUSED = { action: 'blocked', bytes: 60 } as const

/** Tries a list of names at each start and every six hours, until the last one resolves. */
function dga(
  name: string,
  count: number,
  pause: number,
  label: (random: Random) => string,
): Family {
  return {
    detector: 'DGA',
    name,
    run({ every, fail, resolve, random }) {
      every(6 * HOUR, 0.1, (time) => {
        for (let left = Math.round(count * random.between(0.6, 1.4)); left > 0; left--) {
          fail(time, `${label(random)}.example`)
          time += pause * random.between(0.5, 1.5)
        }
        resolve(time, `${label(random)}.example`)
      })
    },
  }
}

function beacon(
  name: string,
  sleep: number,
  jitter: number,
  by: 'web' | 'address' | 'dns',
): Family {
  return {
    detector: 'Beaconing',
    name,
    run({ every, fetch, connect, resolve, random }) {
      const server = `${random.pick(['cdn', 'api', 'static'])}.${random.text(LETTERS, 2)}${siteName(random)}`
      const [address, port] = [outsideAddress(random), random.pick([443, 443, 8080, 4444])]
      every(sleep, jitter, (time) => {
        // Some check-ins are lost, and a few fetch a task and send its result.
        if (random.chance(0.04)) return
        const bytes = random.chance(0.03) ? random.whole(5000, 900_000) : random.whole(480, 560)
        if (by === 'web') fetch(time, server, '/pixel.gif', bytes)
        if (by === 'address') connect(time, address, port, { bytes })
        if (by === 'dns') resolve(time, server)
        if (by === 'web' && bytes > 1000) fetch(time + 2 * SECOND, server, '/submit.php')
      })
    },
  }
}

/** One session, whose queries carry the data. */
function tunnel(
  name: string,
  queryType: string,
  [count, pause]: [number, number],
  payload: (random: Random, sequence: number) => string,
): Family {
  return {
    detector: 'DNS tunnelling',
    name,
    run({ machine, resolve, random }) {
      const zone = `t.${random.text(LETTERS, 2)}${siteName(random)}`
      let time = machine.on[0]!.from
      const total = count * random.between(0.6, 1.4)
      for (let sequence = 0; sequence < total; sequence++) {
        resolve(time, `${payload(random, sequence)}.${zone}`, { queryType })
        time += random.wait(pause)
      }
    },
  }
}

function scan(
  name: string,
  [count, pause]: [number, number],
  target: (random: Random, index: number) => [address: string, port?: number],
): Family {
  return {
    detector: 'Network scan',
    name,
    run({ machine, connect, random }) {
      let time = machine.on[0]!.from
      for (let index = 0; index < count; index++) {
        const [address, port] = target(random, index)
        const outcome = random.chance(0.85) ? REFUSED : { bytes: 180 }
        connect(time, address, port, { ...outcome, protocol: port ? 'tcp' : 'icmp' })
        time += pause * random.between(0.5, 1.5)
      }
    },
  }
}

const labels = ({ text }: Random, alphabet: string, lengths: number[]) =>
  lengths.map((length) => text(alphabet, length)).join('.')
const syllables = ({ text, whole }: Random) =>
  Array.from({ length: whole(4, 6) }, () => text('bcdfghjklmnpqrstvwxz', 1) + text('aeiouy', 1))
const SERVICES = [21, 22, 23, 80, 135, 139, 443, 445, 3389, 5985]

/** Shaped after the published behaviour of malware and tools, with none of their names or code. */
export const FAMILIES: Family[] = [
  dga('long random letters', 100, SECOND, ({ text }) => text(LETTERS, 12, 20)),
  dga('short random letters', 80, 5 * SECOND, ({ text }) => text(LETTERS, 5, 11)),
  dga('letters and digits', 60, 2 * SECOND, ({ text }) => text(BASE36, 14, 26)),
  dga('hexadecimal hashes', 40, 3 * SECOND, ({ text }) => text(HEX, 16, 32)),
  dga('pronounceable syllables', 80, SECOND, (random) => syllables(random).join('')),
  dga('dictionary words', 85, SECOND, ({ pick }) => pick(WORDS) + pick(WORDS)),
  dga('slow, a name in 3 minutes', 40, 3 * MINUTE, ({ text }) => text(LETTERS, 10, 16)),
  beacon('web, 1 minute, no jitter', MINUTE, 0, 'web'),
  beacon('web, 5 minutes ±20%', 5 * MINUTE, 0.2, 'web'),
  beacon('web, 2 minutes ±50%', 2 * MINUTE, 0.5, 'web'),
  beacon('bare address, 90 seconds ±10%', 90 * SECOND, 0.1, 'address'),
  beacon('bare address, 15 minutes ±30%', 15 * MINUTE, 0.3, 'address'),
  beacon('DNS only, 10 minutes ±15%', 10 * MINUTE, 0.15, 'dns'),
  beacon('web, 1 hour ±10%', HOUR, 0.1, 'web'),
  tunnel('base32 in NULL queries', 'NULL', [600, 300], (r) => labels(r, BASE32, [57, 57, 57, 20])),
  tunnel('hexadecimal shell in TXT', 'TXT', [500, SECOND], (r) =>
    labels(r, HEX, r.chance(0.8) ? [18] : [60, 60, 40]),
  ),
  tunnel('numbered chunks in A', 'A', [300, 2 * SECOND], (r, n) => `${n}.${r.text(BASE32, 48)}`),
  tunnel('short labels in A', 'A', [800, SECOND], ({ text }) => text(HEX, 12, 16)),
  tunnel('slow, a query in 2 minutes', 'A', [150, 2 * MINUTE], (r) => labels(r, HEX, [60, 30])),
  scan('1,000 ports of one host', [1000, 20], (_, n) => ['10.20.0.12', 1 + ((n * 37) % 1000)]),
  scan('100 ports of one host', [100, 400], (_, n) => ['10.20.0.13', 1 + ((n * 37) % 1000)]),
  scan('port 445 across a subnet', [254, 100], (_, n) => [`10.20.1.${n + 1}`, 445]),
  scan('ping sweep', [254, 30], (_, n) => [`10.20.2.${n + 1}`]),
  scan('10 services on 30 hosts', [300, 150], (_, n) => [
    `10.20.1.${1 + Math.floor(n / 10)}`,
    SERVICES[n % 10],
  ]),
  scan('telnet across the Internet', [600, 500], (random) => [outsideAddress(random), 23]),
  scan('slow, a host a minute', [254, MINUTE], (_, n) => [`10.20.1.${n + 1}`, 3389]),
]
