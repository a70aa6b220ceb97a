import type { Family } from './families.ts'
import { HABITS, type Habit } from './habits.ts'
import { createActor, DAY, HOUR, type Machine, type OfficeEvent, type Period } from './machine.ts'
import { siteName } from './names.ts'
import { createRandom, type Random } from './random.ts'

interface OfficePlan {
  seed: number
  machines: number
  /** Midnight before the first day. Weekends follow the calendar, in UTC. */
  start: number
  days: number
  density?: number
  habits?: Habit[]
  /** Each infects a desk of its own. */
  cases?: Family[]
}

const SITES = 5000

function workingHours(random: Random, wholeDays: Period[]): Period[] {
  return wholeDays.flatMap(({ from: midnight }) => {
    const isWeekend = [0, 6].includes(new Date(midnight).getUTCDay())
    if (!random.chance(isWeekend ? 0.04 : 0.93)) return []
    const from = midnight + random.between(7, 10) * HOUR
    return [{ from, to: from + random.between(7, 10) * HOUR }]
  })
}

function createMachines(random: Random, { machines, start, days }: OfficePlan): Machine[] {
  const wholeDays = Array.from({ length: days }, (_, day) => ({
    from: start + day * DAY,
    to: start + (day + 1) * DAY,
  }))
  const always = [{ from: start, to: start + days * DAY }]
  const servers = Array<'server'>(Math.ceil(machines / 60)).fill('server')
  const roles = ['mail', 'monitor', ...servers] as const
  return Array.from({ length: machines }, (_, index) => {
    const address = `10.20.${Math.floor(index / 200)}.${10 + (index % 200)}`
    const role = roles[index]
    if (role) return { address, role, used: wholeDays, on: always }
    const used = workingHours(random, wholeDays)
    return { address, role: 'desk', used, on: random.chance(0.15) ? always : used }
  })
}

/** An office's DNS, proxy and firewall events in time order, and which machine has which case. */
export function generateOffice(plan: OfficePlan) {
  const { density = 1, habits = HABITS, cases = [] } = plan
  const random = createRandom(plan.seed)
  const machines = createMachines(random, plan)
  const sites = Array.from({ length: SITES }, () => siteName(random))
  const events: OfficeEvent[] = []

  for (const machine of machines) {
    for (const { name, of, run } of habits) {
      const hasIt =
        typeof of === 'number'
          ? machine.role === 'desk' && random.chance(of * density)
          : machine.role === of
      if (hasIt) run(createActor(machine, name, random, events), { sites, machines, density })
    }
  }

  const desks = machines.filter(({ role, used }) => role === 'desk' && used.length >= 3)
  const planted = cases.map((family) => {
    const machine = desks.splice(random.whole(0, desks.length - 1), 1)[0]!
    // On any working day but the last, so some machines are infected from the first morning.
    const moment = random.pick(machine.used.slice(0, -1)).from + random.between(0, 4 * HOUR)
    const on = machine.on
      .filter(({ to }) => to > moment)
      .map(({ from, to }) => ({ from: Math.max(from, moment), to }))
    family.run(createActor({ ...machine, on }, family.name, random, events))
    return { family, client: machine.address }
  })

  events.sort((a, b) => a.time - b.time)
  return { events, planted, cleanDesks: desks }
}
