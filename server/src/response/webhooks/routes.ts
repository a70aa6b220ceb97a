import { randomUUID } from 'node:crypto'
import * as wire from '../../../../src/contract/api/webhooks.ts'
import { msg } from '../../../../src/contract/i18n/message.ts'
import { validateText } from '../../../../src/contract/rules/validation.ts'
import type { Call } from '../../platform/http/call.ts'
import { checkFields } from '../../platform/http/refusal.ts'
import { limit } from '../../platform/rate-limits/limit.ts'
import { route, type Route, type SignedIn } from '../../tenancy/access/route.ts'
import { namedCompany, type AlertEvent } from '../alerts/events.ts'
import { deliver } from './delivery.ts'
import { awaitsCode } from './mail-address.ts'
import {
  addWebhook,
  changeWebhook,
  confirmAddress,
  findOwn,
  mailCodeAgain,
  readWebhooks,
  removeWebhook,
  rotateSecret,
} from './manage.ts'
import { presentRouting } from './routing.ts'
import type { WebhookRow } from './tables.ts'

const TESTS = { name: 'webhook test', minutes: 15, perAccount: 60, perAddress: 200 }

async function present(
  { translate, db }: Pick<Call, 'translate'> & SignedIn,
  row: WebhookRow,
): Promise<wire.Webhook> {
  const { id, name, origin, format, enabled, lowest_severity, health, last_result: last } = row
  return {
    id,
    name,
    origin,
    format,
    enabled,
    lowest_severity,
    health,
    routing: row.routing && (await presentRouting(db, row.routing)),
    awaits_code: await awaitsCode(db, row),
    last_result: last && {
      at: last.at,
      ok: !last.problem,
      status: last.status,
      error: last.problem && translate(last.problem),
    },
    created_at: row.created_at.toISOString(),
  }
}

function checkName({ name }: { name?: string }): void {
  if (name === undefined) return
  checkFields({ name: validateText(name, msg('Name'), { min: 1, max: 100 }) })
}

export const webhookRoutes: Route[] = [
  route(wire.listWebhooks, { access: 'admin' }, async (call) => {
    const webhooks: wire.Webhook[] = []
    for (const row of await readWebhooks(call.db)) webhooks.push(await present(call, row))
    return { webhooks }
  }),

  route(wire.createWebhook, { access: 'admin', status: 201 }, async (call) => {
    checkName(call.body.webhook)
    const { row, secret } = await addWebhook(call, call.body.webhook)
    return { ...(await present(call, row)), secret }
  }),

  route(wire.updateWebhook, { access: 'admin' }, async (call) => {
    checkName(call.body.webhook)
    return present(call, await changeWebhook(call, call.params.id, call.body.webhook))
  }),

  route(wire.deleteWebhook, { access: 'admin' }, (call) => removeWebhook(call, call.params.id)),

  route(wire.rotateWebhookSecret, { access: 'admin' }, async (call) => {
    const { row, secret } = await rotateSecret(call, call.params.id)
    return { ...(await present(call, row)), secret }
  }),

  route(wire.confirmWebhookAddress, { access: 'admin' }, async (call) =>
    present(call, await confirmAddress(call, call.params.id, call.body.code)),
  ),

  route(wire.testWebhook, { access: 'admin' }, async (call) => {
    const { db, services, company, signal } = call
    const row = await findOwn(call, call.params.id)
    await limit(call, TESTS, company.id)
    if (await awaitsCode(db, row)) {
      await mailCodeAgain(call, row)
      return present(call, row)
    }
    const event: AlertEvent = {
      type: 'webhook.test',
      timestamp: services.clock.now().toISOString(),
      data: { company: namedCompany(company) },
    }
    const last_result = await deliver(db, row, event, { services, jobId: randomUUID(), signal })
    return present(call, { ...row, last_result })
  }),
]
