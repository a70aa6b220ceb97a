import { sql } from 'kysely'
import { relationOf } from '../../platform/duckdb/json-relation.ts'
import { isSelected } from '../findings/select-contacts.ts'
import type { ScoredSignal } from '../judge/judge.ts'
import type { NewLead } from '../leads/store.ts'
import type { Window } from '../signals/detector.ts'

interface Origin {
  ids: string[]
  loggedAs?: string | null
}

const isByTargets = ({ selection: { targets, domain, ports, protocols } }: ScoredSignal): boolean =>
  !!targets && !domain && !ports && !protocols

/** Most leads name their destinations, and those need only one statement between them. */
async function originsByTargets(
  window: Window,
  signals: ScoredSignal[],
): Promise<Map<ScoredSignal | undefined, Origin>> {
  const rows = signals.flatMap(({ machineId, first, last, selection }, signal) =>
    (selection.targets ?? []).map((target) => {
      return { signal, machine_id: machineId, target, first, last, wants_dns: selection.isDns }
    }),
  )
  if (rows.length === 0) return new Map()
  const asked = await relationOf(window, rows, {
    signal: 'integer',
    machine_id: 'varchar',
    target: 'varchar',
    first: 'double',
    last: 'double',
    wants_dns: 'boolean',
  })
  const found = await window.query(sql<Origin & { signal: number }>`
    select signal, list(distinct collector_id) as ids,
      nullif(mode(destination), mode(target)) as "loggedAs"
    from ${window.traffic} join ${asked} using (machine_id, target)
    where time between first and last and is_dns = coalesce(wants_dns, is_dns) group by signal
  `)
  return new Map(found.map((row) => [signals[row.signal], row]))
}

/** Gives each signal its machine's name, and the collectors that its events came from. */
export async function withOrigins(window: Window, signals: ScoredSignal[]): Promise<NewLead[]> {
  const machines = await window.query(sql<{ id: string; ids: string[]; name: string | null }>`
    select machine_id as id, list(distinct collector_id) as ids, arg_max(client_name, time) as name
    from ${window.traffic} group by machine_id
  `)
  const byId = new Map(machines.map((machine) => [machine.id, machine]))
  const leads = signals.filter(({ isIncident }) => !isIncident)
  const origins = await originsByTargets(window, leads.filter(isByTargets))
  for (const signal of leads) {
    if (isByTargets(signal) || byId.get(signal.machineId)?.ids.length === 1) continue
    const rows = await window.query(sql<{ id: string }>`
      select distinct collector_id as id from ${window.traffic}
      where ${await isSelected(window, signal)}
    `)
    origins.set(signal, { ids: rows.map(({ id }) => id) })
  }
  return signals.map((signal) => {
    const machine = byId.get(signal.machineId)
    const { ids = machine?.ids ?? [], loggedAs } = origins.get(signal) ?? {}
    return {
      ...signal,
      selection: loggedAs ? { ...signal.selection, loggedAs } : signal.selection,
      collectorIds: ids,
      clientName: machine?.name ?? undefined,
    }
  })
}
