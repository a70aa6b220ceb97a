import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'
import type { Finding } from '../../server/src/incidents/store/finding.ts'
import { recordFindings } from '../../server/src/incidents/store/record.ts'
import { msg } from '../../src/contract/i18n/message.ts'
import { createCast } from './callers.ts'
import type { TestServer } from './server.ts'

/** A company with a signed-in admin or manager, at which a test can open incidents. */
export async function createAlerted(
  server: TestServer,
  name = 'Test Company',
  role: 'admin' | 'customer_manager' = 'admin',
) {
  const { services } = server
  const { db, clock } = services
  const cast = createCast(server)
  const company = await cast.company()
  await db.updateTable('companies').set({ name }).where('id', '=', company.id).execute()
  const user = await cast.person(company, role)
  const { call } = await cast.session(user, company)
  const collector = await db
    .insertInto('collectors')
    .values({ company_id: company.id, kind: 'custom', name: 'Front desk' })
    .returning('id')
    .executeTakeFirstOrThrow()

  function find(adversary: string, rest: Partial<Finding> = {}) {
    const finding: Finding = {
      threat: 'Malware',
      adversary,
      time: clock.now().getTime(),
      client: '10.0.0.7',
      clientName: 'desk-7',
      collectorId: collector.id,
      events: 1,
      confirmed: true,
      evidence: { kind: 'indicator', reason: msg('Name'), facts: {} },
      ...rest,
    }
    return db.transaction().execute((tx) => recordFindings(tx, services, company.id, [finding]))
  }

  return { id: company.id, uuid: company.uuid, user, collector, call, find }
}

/** Keeps the JSON that is posted to it, until the test ends. */
export async function startJsonReceiver() {
  const peer = { status: 200, reply: '', received: [] as ReturnType<typeof JSON.parse>[], url: '' }
  const http = createServer(async (request, response) => {
    const body = await text(request)
    if (body) peer.received.push(JSON.parse(body))
    response.writeHead(peer.status).end(peer.reply)
  })
  await once(http.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void http.close())
  peer.url = `http://127.0.0.1:${(http.address() as AddressInfo).port}/key-in-path`
  return peer
}
