import { sql } from 'kysely'
import { HOUR } from '../../../../../src/contract/rules/wall-clock.ts'
import type { Detector, Window } from '../../signals/detector.ts'
import { LEAD_SCORE, type Reason, type Signal } from '../../signals/signal.ts'
import { PING } from './ports.ts'
import {
  IS_GUESSED,
  HAS_ENOUGH_PROBES,
  loadProbes,
  widest,
  portScansIn,
  sweepsIn,
  type PortScan,
  type Sweep,
} from './probes.ts'
import { portScanReasons, sweepReasons } from './reasons.ts'

const MAX_PROBES = 5000
const EXAMPLES = 10

interface Scan {
  spread: Sweep | PortScan
  reasons: Reason[]
  /** Of a sweep: all that its machine made on that side of the network, itself included. */
  sweeps?: Sweep[]
}

/** Not capped as a score is, so that the strongest of several scans can be told. */
const pointsOf = ({ reasons }: Scan): number => reasons.reduce((sum, one) => sum + one.points, 0)

function grouped<Key>(sweeps: Sweep[], keyOf: (sweep: Sweep) => Key): Map<Key, Sweep[]> {
  const groups = new Map<Key, Sweep[]>()
  for (const sweep of sweeps) {
    const group = groups.get(keyOf(sweep)) ?? []
    group.push(sweep)
    groups.set(keyOf(sweep), group)
  }
  return groups
}

/** How many of one machine's sweeps began within an hour of each. */
function countsAround(sweeps: Sweep[]): [Sweep, number][] {
  const sorted = [...sweeps].sort((one, other) => one.first - other.first)
  let [from, to] = [0, 0]
  return sorted.map((sweep) => {
    while ((sorted[from]?.first ?? Infinity) <= sweep.first - HOUR) from += 1
    while ((sorted[to]?.first ?? Infinity) < sweep.first + HOUR) to += 1
    return [sweep, to - from]
  })
}

async function scoredSweeps(window: Window): Promise<Scan[]> {
  const sweeps = await sweepsIn(window)
  if (sweeps.length === 0) return []
  const [latest] = await window.query<{ time: number }>(sql`select max(last) as time from probes`)
  const isEarly = (latest?.time ?? 0) - window.watchedSince < HOUR
  const machineOf = ({ machineId, isInside }: Sweep): string => `${machineId} ${isInside}`
  const portOf = ({ port, isInside }: Sweep): string => `${port} ${isInside}`
  const byMachine = grouped(sweeps, machineOf)
  const byPort = grouped(sweeps, portOf)
  const counts = new Map([...byMachine.values()].flatMap(countsAround))
  return sweeps.map((sweep) => {
    const machines = byPort.get(portOf(sweep))?.length ?? 1
    const reasons = sweepReasons(sweep, { ports: counts.get(sweep) ?? 1, machines, isEarly })
    return { spread: sweep, reasons, sweeps: byMachine.get(machineOf(sweep)) }
  })
}

async function signalOf(window: Window, { spread, reasons, sweeps = [] }: Scan): Promise<Signal> {
  const { machineId, client, first, last, size, failed } = spread
  const ports = sweeps.filter((one) => Math.abs(one.first - first) < HOUR).map(({ port }) => port)
  const isOfHost = 'host' in spread
  const isPart = isOfHost
    ? sql`address = ${spread.host} and port <> ${PING}`
    : sql`list_contains(${ports}, port) and is_inside = ${spread.isInside} and ${IS_GUESSED}`
  const probes = await window.query<{ address: string; target: string; port: number }>(sql`
    select address, target, port from probes where machine_id = ${machineId} and ${isPart}
    order by first, address, port limit ${MAX_PROBES}
  `)
  const isWhole = isOfHost || probes.length < MAX_PROBES
  const targets = isWhole ? [...new Set(probes.map(({ target }) => target))] : undefined
  const signal = {
    detector: 'network-scan',
    threat: 'Network Scan',
    machineId,
    // One incident for the scanning machine, however many hosts it goes over.
    adversary: client,
    client,
    first,
    last,
    reasons,
  } as const
  if (isOfHost) {
    const examples = probes.slice(0, EXAMPLES).map(({ port }) => String(port))
    return {
      ...signal,
      selection: { isDns: false, targets },
      facts: { host: spread.host, hosts: 1, ports: size, failed, examples },
    }
  }
  const port = spread.port === PING ? undefined : spread.port
  const by = port ? { ports: ports.filter((one) => one !== PING) } : { protocols: ['icmp'] }
  const examples = [...new Set(probes.map(({ address }) => address))].slice(0, EXAMPLES)
  return {
    ...signal,
    selection: { isDns: false, targets, ...by },
    facts: { port, hosts: size, ports: ports.length, failed, examples },
  }
}

/** A machine that tries many hosts or many ports. Its strongest scan speaks for it. */
export const networkScan: Detector = {
  name: 'network-scan',
  needs: HAS_ENOUGH_PROBES,

  async detect(window) {
    await loadProbes(window)
    const isWide = await widest(window)
    const portScans = isWide.ports ? await portScansIn(window) : []
    const scans: Scan[] = [
      ...portScans.map((spread) => ({ spread, reasons: portScanReasons(spread) })),
      ...(isWide.hosts ? await scoredSweeps(window) : []),
    ]
    const strongest = new Map<string, Scan>()
    for (const scan of scans.filter((one) => pointsOf(one) >= LEAD_SCORE)) {
      const best = strongest.get(scan.spread.machineId)
      if (!best || pointsOf(scan) > pointsOf(best)) strongest.set(scan.spread.machineId, scan)
    }
    const signals: Signal[] = []
    for (const scan of strongest.values()) signals.push(await signalOf(window, scan))
    return signals
  },
}
