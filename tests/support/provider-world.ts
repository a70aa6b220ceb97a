import { randomUUID } from 'node:crypto'
import type { NetworkEvent } from '../../server/src/parsing/events/event.ts'
import { ingest } from '../../server/src/pipeline/batch/pipeline.ts'
import { createUpload, sendUpload } from '../../src/contract/api/uploads.ts'
import { createCast } from './callers.ts'
import type { TestServer } from './server.ts'

export const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='

/** A provider with a manager, and a customer without an admin. Sessions are made when asked for. */
export async function providerWorld(server: TestServer, name = 'Test Customer') {
  const { db } = server.services
  const cast = createCast(server)
  const [provider, made] = [await cast.company(), await cast.company()]
  const customer = { ...made, name }
  const change = (columns) =>
    db.updateTable('companies').set(columns).where('id', '=', made.id).execute()
  await change({ name })
  await cast.supervise(provider, customer)
  const user = await cast.person(provider, 'customer_manager')
  const manager = () => cast.session(user, customer)
  let collectorId: string | undefined

  return {
    cast,
    provider,
    customer,
    user,
    manager,
    change,
    params: { customer: customer.uuid },
    async addAdmin() {
      const admin = await cast.person(customer, 'admin')
      return { ...admin, session: () => cast.session(admin, customer) }
    },
    async list(...values: string[]) {
      const { call } = await manager()
      const file = Buffer.from(values.join('\n'))
      const upload = { name: 'list.txt', size: file.length, kind: 'indicators' as const }
      const { id } = await call(createUpload, { body: { upload } })
      await call(sendUpload, { params: { uuid: id }, file })
    },
    async send(events: NetworkEvent[]) {
      const row = { company_id: customer.id, kind: 'custom', name: 'Office' }
      collectorId ??= (
        await db.insertInto('collectors').values(row).returning('id').executeTakeFirstOrThrow()
      ).id
      await ingest(server.services, {
        companyId: customer.id,
        collectorId: collectorId!,
        batchId: randomUUID(),
        events,
      })
    },
  }
}
