import { createHook } from 'node:async_hooks'
import { setTimeout as sleep } from 'node:timers/promises'
import { DefaultQueryExecutor } from 'kysely'
import { recordFindings } from '../../../server/src/incidents/store/record.ts'
import {
  getCustomerHealth,
  getCustomerOverview,
} from '../../../src/contract/api/customer-overview.ts'
import { listIncidentChanges, listIncidentQueue } from '../../../src/contract/api/incident-queue.ts'
import { addOwnIndicator } from '../../../src/contract/api/intel.ts'
import { createPartner } from '../../support/partner.ts'
import { startServer } from '../../support/server.ts'
import { judged, printRow, SCALE, whole } from './report.ts'

const CUSTOMERS = Math.round(500 * SCALE)
const FEW = 5
const INCIDENTS_EACH = 20
const MACHINES_EACH = 3
const CALLS = 60
const TARGET_MS = 200
/** Longer than the pause of any sweep that runs each minute. */
const IDLE_MS = 65_000
const THREATS = ['C2C', 'Malware', 'Phishing', 'Mining', 'Spam']

const timers = new Set<number>()
createHook({
  init: (id, type) => void (type === 'Timeout' && timers.add(id)),
  destroy: (id) => void timers.delete(id),
}).enable()

const server = await startServer({ SONDE_CALLS_PER_MINUTE: '100000' })
const { services } = server
const { manager, addCompany } = await createPartner(server)
const indicator = { value: 'policy.example', threat_type: 'Malware' }
await manager.call(addOwnIndicator, { body: { indicator } })

/** With a collector and open incidents. One adversary in four is also at other customers. */
async function addCustomer(number: number) {
  const { id } = await addCompany(`Customer ${number}`)
  // Idle: its last traffic has been looked at already.
  const seen = { last_seen_at: new Date(), clients_checked_at: new Date() }
  const collector = await services.db
    .insertInto('collectors')
    .values({ company_id: id, kind: 'custom', name: 'Office', ...seen })
    .returning('id')
    .executeTakeFirstOrThrow()
  const findings = Array.from({ length: INCIDENTS_EACH * MACHINES_EACH }, (_, at) => {
    const incident = at % INCIDENTS_EACH
    return {
      threat: THREATS[incident % THREATS.length],
      adversary: `bad${incident}.${incident % 4 ? number : number % 50}.example`,
      time: Date.now() - ((number * 7919 + at * 104_729) % 86_400) * 1000,
      client: `10.0.0.${at + 1}`,
      collectorId: collector.id,
      events: 1,
      evidence: { kind: 'indicator', reason: { id: 'Listed' }, facts: {} },
      confirmed: true,
    }
  })
  await services.db.transaction().execute((db) => recordFindings(db, services, id, findings))
}

/** The statements run and the most timers pending while nobody calls, once the queued jobs are done. */
async function idleCost() {
  const due = () => services.db.selectFrom('jobs').select('id').where('due_at', '<=', new Date())
  while ((await due().limit(1).execute()).length > 0) await sleep(500)
  const cost = { statements: 0, timers: 0 }
  const executor = Object.getPrototypeOf(DefaultQueryExecutor.prototype)
  const { executeQuery } = executor
  executor.executeQuery = function (...input) {
    cost.statements++
    return executeQuery.apply(this, input)
  }
  for (let waited = 0; waited < IDLE_MS; waited += 1000) {
    await sleep(1000)
    cost.timers = Math.max(cost.timers, timers.size)
  }
  executor.executeQuery = executeQuery
  return cost
}

async function p95(endpoint, query) {
  const times: number[] = []
  for (let made = 0; made < CALLS; made++) {
    const start = performance.now()
    await manager.call(endpoint, { query })
    times.push(performance.now() - start)
  }
  return times.sort((one, other) => one - other)[Math.ceil(CALLS * 0.95) - 1]!
}

for (let number = 0; number < FEW; number++) await addCustomer(number)
const few = await idleCost()
for (let number = FEW; number < CUSTOMERS; number++) await addCustomer(number)
const many = await idleCost()

console.log(`${CUSTOMERS} customers, ${whole(CUSTOMERS * INCIDENTS_EACH)} open incidents`)
printRow('', `p95 (target ${TARGET_MS})`)
for (const [name, endpoint, query] of [
  ['Queue', listIncidentQueue, {}],
  ['Queue, page 100', listIncidentQueue, { page: 100 }],
  ['Queue, searched', listIncidentQueue, { text: 'bad7' }],
  ['Queue, at several customers', listIncidentQueue, { shared: true }],
  ['Overview', getCustomerOverview, {}],
] as const) {
  const time = await p95(endpoint, query)
  printRow(name, judged(`${whole(time)} ms`, time <= TARGET_MS))
}
printRow('Health (no target)', `${whole(await p95(getCustomerHealth, {}))} ms`)
const { cursor } = await manager.call(listIncidentChanges, { query: { cursor: 'now' } })
printRow(
  'Change feed, nothing new (no target)',
  `${whole(await p95(listIncidentChanges, { cursor }))} ms`,
)

printRow(`Idle for ${IDLE_MS / 1000} s`, `${FEW} customers`, `${CUSTOMERS} customers`)
for (const name of ['statements', 'timers'] as const) {
  // A sweep may fall inside one window and outside the other. A cost for each customer is far more.
  const isFlat = many[name] - few[name] < (CUSTOMERS - FEW) / 10
  printRow(name, whole(few[name]), judged(whole(many[name]), isFlat))
}
await server.stop()
process.exit()
