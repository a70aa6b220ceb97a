import { HOUR, MINUTE, SECOND, type Actor, type Machine } from './machine.ts'
import { addressOf, outsideAddress, reversed, siteName } from './names.ts'
import { BASE32, BASE36, HEX, LETTERS } from './random.ts'

interface Surroundings {
  sites: string[]
  machines: Machine[]
  /** Scales how much people do, and how many machines run the chattier programs. */
  density: number
}

export interface Habit {
  name: string
  /** Whose habit it is: one role's, or that of a share of the desks at full density. */
  of: Machine['role'] | number
  run(actor: Actor, office: Surroundings): void
}

const SEARCH_SUFFIX = 'corp.office.example'

/** Harmless traffic, most of it chosen because it resembles an attack. */
export const HABITS: Habit[] = [
  {
    name: 'browsing',
    of: 'desk',
    run({ sometimes, resolve, fetch, fail, random }, { sites, density }) {
      sometimes(24 * density, (time) => {
        const site = random.favourite(sites)
        if (random.chance(0.02)) fail(time - 4 * SECOND, random.pick(LETTERS) + site.slice(1))
        resolve(time, `www.${site}`)
        for (let pages = random.whole(1, 3); pages > 0; pages--) {
          fetch(time + 50, `www.${site}`, `/${random.text(LETTERS, 3, 9)}`)
          time += random.wait(40 * SECOND)
        }
      })
    },
  },
  {
    name: 'CDN names',
    of: 'desk',
    run({ sometimes, resolve, random }, { density }) {
      const { text, whole } = random
      const styles = [
        () => `d${text(BASE36, 13)}.edgefront.example`,
        () => `r${whole(1, 8)}---sn-${text(BASE36, 8)}.videocache.example`,
        () => `${text(HEX, 32)}.safeframe.adsyndicate.example`,
        () => `${text(BASE32, 20)}-${text(BASE36, 6)}-${text(HEX, 9)}-clientnsv4-s.rumhd.example`,
        () => `e${whole(100, 99_999)}.dscb.fastedge.example`,
      ]
      sometimes(6 * density, (time) => {
        for (let left = whole(2, 12); left > 0; left--) {
          resolve(time + whole(0, 3000), random.pick(styles)())
        }
      })
    },
  },
  {
    name: "browsers' random probes",
    of: 'desk',
    run({ sometimes, fail, random }, { density }) {
      sometimes(3 * density, (time) => {
        for (let probe = 0; probe < 3; probe++) {
          const label = random.text(LETTERS, 7, 15)
          fail(time + probe, `${label}.${SEARCH_SUFFIX}`)
          fail(time + probe + 20, label)
        }
        fail(time + 60, `wpad.${SEARCH_SUFFIX}`)
      })
    },
  },
  {
    name: 'dead links',
    of: 0.05,
    run({ sometimes, fail, resolve, random }) {
      // A browser looks up every link on an old page ahead of time.
      sometimes(0.5, (time) => {
        for (let left = random.whole(15, 60); left > 0; left--) {
          const lookUp = random.chance(0.3) ? fail : resolve
          lookUp(time + random.whole(0, 4000), siteName(random))
        }
      })
    },
  },
  {
    name: 'reverse lookups',
    of: 'server',
    run({ sometimes, fail, resolve, random }, { density }) {
      sometimes(3 * density, (time) => {
        for (let left = random.whole(20, 120); left > 0; left--) {
          const name = random.chance(0.3)
            ? `${[...random.text(HEX, 24)].join('.')}.8.b.d.0.1.0.0.2.ip6.arpa`
            : `${reversed(outsideAddress(random))}.in-addr.arpa`
          time += random.wait(300)
          if (random.chance(0.6)) fail(time, name, 'PTR')
          else resolve(time, name, { queryType: 'PTR' })
        }
      })
    },
  },
  {
    name: 'file reputation lookups',
    of: 0.3,
    run({ sometimes, fail, resolve, random }) {
      sometimes(1.5, (time) => {
        for (let left = random.whole(3, 50); left > 0; left--) {
          const name = `0.${random.text(HEX, 8)}.${random.text(BASE32, 52)}.avqs.shieldsoft.example`
          time += random.wait(2 * SECOND)
          if (random.chance(0.7)) fail(time, name)
          else resolve(time, name, { queryType: 'TXT' })
        }
      })
    },
  },
  {
    name: 'mail reputation lookups',
    of: 'mail',
    run({ sometimes, fail, resolve, connect, random }, { sites, density }) {
      sometimes(600 * density, (time) => {
        const sender = random.chance(0.8) ? random.favourite(sites) : siteName(random)
        fail(time, `${reversed(outsideAddress(random))}.zen.relaylist.example`)
        fail(time + 5, `${sender}.multi.linklist.example`)
        resolve(time + 9, `${random.text(BASE32, 8, 32)}._domainkey.${sender}`, {
          queryType: 'TXT',
        })
        if (random.chance(0.4)) connect(time + MINUTE, addressOf(`mx.${sender}`), 25)
      })
    },
  },
  {
    name: 'time checks',
    of: 0.4,
    run({ every, connect, random }) {
      const server = addressOf(`${random.whole(0, 39)}.pool.clock.example`)
      every(1024 * SECOND, 0, (time) => connect(time, server, 123, { protocol: 'udp', bytes: 152 }))
    },
  },
  {
    name: 'system update checks',
    of: 0.8,
    run({ every, resolve, fetch }) {
      every(HOUR, 0.05, (time) => {
        resolve(time, 'update.systemmaker.example')
        fetch(time + 40, 'update.systemmaker.example', '/v2/check', 912)
      })
    },
  },
  {
    name: 'application update checks',
    of: 0.3,
    run({ every, fetch, random }) {
      const program = random.favourite([...Array(12).keys()])
      const interval = [30 * MINUTE, HOUR, 4 * HOUR][program % 3]!
      every(interval, 0, (time) =>
        fetch(time, `updates.toolmaker${program}.example`, '/latest', 640),
      )
    },
  },
  {
    name: 'monitoring agents',
    of: 0.15,
    run({ every, fetch }) {
      every(5 * MINUTE, 0.01, (time) => fetch(time, 'agent.fleetwatch.example', '/heartbeat', 420))
    },
  },
  {
    name: 'monitoring of hosts',
    of: 'monitor',
    run({ every, connect }, { machines, density }) {
      const watched = machines.slice(2, 42)
      every((15 * MINUTE) / density, 0, (time) => {
        for (const [index, { address }] of watched.entries()) {
          connect(time + index * 50, address, undefined, { protocol: 'icmp', bytes: 168 })
          connect(time + index * 50 + 9, address, 161, { protocol: 'udp' })
        }
      })
    },
  },
  {
    name: 'monitoring of the web site',
    of: 'monitor',
    run({ every, fetch }) {
      every(5 * MINUTE, 0, (time) => fetch(time, 'www.office.example', '/health', 310))
    },
  },
  {
    name: 'file and print servers',
    of: 'desk',
    run({ sometimes, connect, random }, { machines, density }) {
      const servers = machines.filter(({ role }) => role === 'server')
      sometimes(3 * density, (time) => {
        const { address } = random.pick(servers)
        for (const port of [88, 389, 135, 445, random.whole(49_152, 65_535)]) {
          connect(time + random.whole(0, 900), address, port)
        }
      })
    },
  },
  {
    name: 'calls and direct web connections',
    of: 0.1,
    run({ sometimes, connect, random }, { sites }) {
      sometimes(1, (time) => {
        const relay = outsideAddress(random)
        for (let left = random.whole(4, 12); left > 0; left--) {
          connect(time + left * 20, relay, random.whole(50_000, 50_059), { protocol: 'udp' })
        }
        for (let left = random.whole(20, 90); left > 0; left--) {
          connect(time + random.wait(20 * SECOND), addressOf(random.favourite(sites)), 443)
        }
      })
    },
  },
]

/** Harmless, but by their metadata alone the same as an attack. They are measured apart. */
export const TWINS: Habit[] = [
  {
    name: "one person's program polling its own service",
    of: 0.02,
    run({ every, fetch, random }) {
      const service = `api.${siteName(random)}`
      every(random.pick([2, 5, 15]) * MINUTE, 0.02, (time) => fetch(time, service, '/poll', 530))
    },
  },
  {
    name: "the administrators' own port scan",
    of: 'monitor',
    run({ machine, connect }, { machines }) {
      const start = machine.on[0]!.from + 50 * HOUR
      for (const [index, { address }] of machines.entries()) {
        for (const port of [22, 445, 3389]) connect(start + index * 200, address, port)
      }
    },
  },
]
