import { msg } from '../../../../src/contract/i18n/message.ts'
import { DAY } from '../../../../src/contract/rules/wall-clock.ts'
import { translate } from '../../platform/http/translation.ts'
import type { Attempt } from '../../platform/jobs/kind.ts'
import { OutboundFailure } from '../../platform/outbound/failure.ts'
import { guardedFetch } from '../../platform/outbound/guarded-fetch.ts'
import type { Services } from '../../platform/services/services.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import { pathOf, type AlertEvent } from '../alerts/events.ts'
import { cefMessage } from './cef.ts'
import { slackMessage, teamsMessage } from './chat.ts'
import { openFor } from './sealed.ts'
import { signedHeaders } from './signature.ts'
import { sendSyslog } from './syslog.ts'
import type { DeliveryResult, Outcome, WebhookRow } from './tables.ts'
import { mailEvent } from './ticket-mail.ts'

const TIMEOUT_MS = 15_000
const GONE = 410
const UNREADABLE = msg(
  'The server’s secret has changed. Enter the URL again and rotate the signing secret.',
)

export function findWebhook(db: CompanyDb, id: number): Promise<WebhookRow | undefined> {
  return db.selectFrom('webhooks').selectAll().where('id', '=', id).executeTakeFirst()
}

function linkTo({ settings }: Services, webhook: WebhookRow, event: AlertEvent): string {
  const url = new URL(`${settings.publicUrl}${pathOf(event)}`)
  const { company } = event.data
  if (company.id !== webhook.company_id) url.searchParams.set('company', company.uuid)
  return url.href
}

function ownFormat(event: AlertEvent): string {
  if (event.type !== 'feed.failing') return JSON.stringify(event)
  const feed = { ...event.data.feed, error: translate('en', event.data.feed.error) }
  return JSON.stringify({ ...event, data: { ...event.data, feed } })
}

function signature(
  webhook: WebhookRow,
  body: string,
  { services, jobId }: Attempt,
): Record<string, string> {
  const now = services.clock.now()
  const secret = openFor(services, webhook.company_id, webhook.sealed_secret)
  if (!secret) throw new OutboundFailure(UNREADABLE)
  const isJustRotated = now.getTime() - (webhook.rotated_at?.getTime() ?? 0) < DAY
  const previous =
    isJustRotated && openFor(services, webhook.company_id, webhook.sealed_previous_secret)
  return signedHeaders(previous ? [secret, previous] : [secret], jobId, now, body)
}

async function post(
  url: string,
  body: string,
  { services, signal }: Attempt,
  headers?: Record<string, string>,
): Promise<Outcome> {
  const { status } = await guardedFetch(services, url, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body,
    signal,
    timeoutMs: TIMEOUT_MS,
    maxBytes: 0,
  })
  const isAccepted = status >= 200 && status < 300
  return {
    status,
    problem: isAccepted ? null : msg('The receiver answered with HTTP {status}.', { status }),
    isFinal: status === GONE,
  }
}

async function send(
  db: CompanyDb,
  webhook: WebhookRow,
  event: AlertEvent,
  attempt: Attempt,
): Promise<Outcome> {
  const { services, jobId, signal } = attempt
  const { format, language } = webhook
  const link = linkTo(services, webhook, event)
  if (format === 'mail') return mailEvent(db, webhook, event, link, attempt)
  const url = openFor(services, webhook.company_id, webhook.sealed_url)
  if (!url) throw new OutboundFailure(UNREADABLE)
  if (format === 'cef') {
    await sendSyslog(services, url, cefMessage(event, link, jobId), signal, TIMEOUT_MS)
    return { status: null, problem: null }
  }
  if (format === 'sonde') {
    const body = ownFormat(event)
    return post(url, body, attempt, signature(webhook, body, attempt))
  }
  const message = format === 'slack' ? slackMessage : teamsMessage
  return post(url, JSON.stringify(message(event, link, language)), attempt)
}

/** Makes one attempt, and stores how it went. */
export async function deliver(
  db: CompanyDb,
  webhook: WebhookRow,
  event: AlertEvent,
  attempt: Attempt,
): Promise<DeliveryResult & Outcome> {
  const { clock, live } = attempt.services
  const { isFinal, ...outcome } = await send(db, webhook, event, attempt).catch(
    (error: unknown): Outcome => {
      if (error instanceof OutboundFailure) return { status: null, problem: error.reason }
      throw error
    },
  )
  const result = { ...outcome, at: clock.now().toISOString() }
  await db
    .updateTable('webhooks')
    .set({ last_result: result })
    .where('id', '=', webhook.id)
    .execute()
  live.publish(db.companyId, ['webhooks'])
  return { ...result, isFinal }
}
