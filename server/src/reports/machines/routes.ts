import { sql } from 'kysely'
import * as wire from '../../../../src/contract/api/machines.ts'
import { msg } from '../../../../src/contract/i18n/message.ts'
import { readerOf, requireEndpoints } from '../../incidents/read/reader.ts'
import { UUID } from '../../platform/database/uuid.ts'
import type { Call } from '../../platform/http/call.ts'
import { pagedReply, pageWindow } from '../../platform/http/paging.ts'
import { checkFields, notFound } from '../../platform/http/refusal.ts'
import { route, type Route, type SignedIn } from '../../tenancy/access/route.ts'
import { audit } from '../../tenancy/audit/audit.ts'
import { isAffected } from './affected.ts'
import { readDestinations } from './destinations.ts'
import { readHistory } from './history.ts'
import { countMachines, describeMachine, readMachines, type ListedRow } from './list.ts'
import { matchesSearch } from './search.ts'

type MachineCall = Pick<Call<':machineUuid'>, 'services' | 'translate' | 'params'> & SignedIn

/** An address whose every event has a known holder is not a machine of its own. */
const IS_LISTED = sql`(not nameless or last_seen_at is not null or open_incidents > 0)`

async function findMachine(call: MachineCall): Promise<ListedRow> {
  requireEndpoints(await readerOf(call))
  const id = call.params.machineUuid
  const [row] = UUID.test(id) ? await readMachines(call.db, sql`id = ${id}`) : []
  if (!row) throw notFound()
  return row
}

async function readDetail(call: MachineCall): Promise<wire.MachineDetail> {
  const row = await findMachine(call)
  return {
    ...describeMachine(row),
    ...(await readHistory(call.db, row, call.services.clock.now())),
  }
}

/** Those that differ from what is stored. */
function checkedChanges(given: wire.MachineChanges, stored: ListedRow): wire.MachineChanges {
  const changes: wire.MachineChanges = {}
  for (const field of ['name', 'owner', 'note'] as const) {
    if (given[field] === undefined) continue
    const [value, max] = [given[field]?.trim() || null, wire.MACHINE_LIMITS[field]]
    const isLong = value !== null && value.length > max
    checkFields({ [field]: isLong ? msg('Use at most {max} characters', { max }) : undefined })
    if (value !== stored[field]) changes[field] = value
  }
  if (given.shared !== undefined && given.shared !== stored.shared) changes.shared = given.shared
  return changes
}

export const machineRoutes: Route[] = [
  route(wire.listMachines, { access: 'user' }, async (call) => {
    const { db, query } = call
    const reader = await readerOf(call)
    requireEndpoints(reader)
    const affected = await isAffected(reader, query)
    // A machine with a finding is counted, even if retention has taken its traffic.
    const listed = query.from ? affected : sql`${IS_LISTED} and ${affected}`
    const inSite = query.site_id ? sql`site_id::text = lower(${query.site_id})` : sql`true`
    const which = sql`${listed} and ${inSite} and ${matchesSearch(db, query.search?.trim() ?? '')}`
    const rows = await readMachines(db, which, pageWindow(query))
    return pagedReply(query, await countMachines(db, which), rows.map(describeMachine))
  }),

  route(wire.getMachine, { access: 'user' }, readDetail),

  route(wire.getMachineDestinations, { access: 'user' }, async (call) =>
    readDestinations(call.services, call.db, await findMachine(call)),
  ),

  route(wire.updateMachine, { access: 'user' }, async (call) => {
    const { services } = call
    const machine = await findMachine(call)
    const changes = checkedChanges(call.body.machine, machine)
    const fields = Object.keys(changes)
    if (fields.length === 0) return readDetail(call)
    await call.db.inTransaction(async (db) => {
      await db.updateTable('machines').set(changes).where('id', '=', machine.id).execute()
      // The audit log outlasts a machine's erasure and a plan's endpoint detail, so it holds no value.
      const details = { machine: machine.id, fields: fields.join(', ') }
      await audit({ ...call, services: { ...services, db } }, 'machine_updated', details)
    })
    services.live.publish(call.company.id, ['incidents', 'audit'])
    return readDetail(call)
  }),
]
