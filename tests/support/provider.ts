import { recordFindings } from '../../server/src/incidents/store/record.ts'
import type { Finding } from '../../server/src/incidents/store/finding.ts'
import { createCast } from './callers.ts'
import type { TestServer } from './server.ts'

/** A finding, stored as the pipeline would store it, in the transaction `db` if one is given. */
export function findingsAt(server: Pick<TestServer, 'services'>, company: { id: number }) {
  const { services } = server
  let collector: Promise<{ id: string }> | undefined
  return async (adversary: string, rest: Partial<Finding> = {}, db?) => {
    collector ??= services.db
      .insertInto('collectors')
      .values({ company_id: company.id, kind: 'custom', name: 'Test collector' })
      .returning('id')
      .executeTakeFirstOrThrow()
    const finding = {
      threat: 'Malware',
      adversary,
      time: services.clock.now().getTime(),
      client: '10.0.0.1',
      collectorId: (await collector).id,
      events: 1,
      evidence: { kind: 'indicator', reason: { id: 'Listed' }, facts: {} },
      confirmed: true,
      ...rest,
    } as Finding
    const record = (transaction) => recordFindings(transaction, services, company.id, [finding])
    const [change] = await (db ? record(db) : services.db.transaction().execute(record))
    services.live.publish(company.id, ['incidents'])
    return change?.incident.id as string
  }
}

/** A provider with a manager and two customers, the first in a group, and an unrelated company. */
export async function createProvider(server: TestServer) {
  const cast = createCast(server)
  const named = async (name: string) => {
    const made = await cast.company()
    await server.services.db
      .updateTable('companies')
      .set({ name })
      .where('id', '=', made.id)
      .execute()
    return { ...made, name, find: findingsAt(server, made) }
  }
  const [provider, north] = [await named('Provider'), await named('North')]
  const [south, stranger] = [await named('South'), await named('Stranger')]
  const group = await cast.group(provider)
  await cast.supervise(provider, north, group)
  await cast.supervise(provider, south)
  const join = async (home, role) => {
    const user = await cast.person(home, role)
    return { ...user, ...(await cast.session(user, home)) }
  }
  async function technician(...roles) {
    const user = await cast.technician(provider, roles)
    return { ...user, ...(await cast.session(user, provider)) }
  }
  const manager = await join(provider, 'customer_manager')
  return { cast, provider, north, south, stranger, group, manager, join, technician }
}
