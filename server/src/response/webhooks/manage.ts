import type { Updateable } from 'kysely'
import type { WantedRouting } from '../../../../src/contract/api/webhooks.ts'
import { msg } from '../../../../src/contract/i18n/message.ts'
import type { AlertFormat } from '../../../../src/contract/rules/alert-formats.ts'
import type { Severity } from '../../../../src/contract/rules/incidents.ts'
import { countRows } from '../../platform/database/count-rows.ts'
import type { Tables } from '../../platform/database/tables.ts'
import { checkFields, notFound } from '../../platform/http/refusal.ts'
import { meets } from '../../tenancy/access/levels.ts'
import { audit } from '../../tenancy/audit/audit.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import { forgetHolders, lockHolders, setHolder } from '../../tenancy/offboarding/holders.ts'
import { findWebhook } from './delivery.ts'
import { checkFormatChange, readDestination, type Destination } from './destination.ts'
import {
  awaitsCode,
  checkCode,
  limitCodeMails,
  limitCodeTries,
  mailCode,
  type AdminCall,
} from './mail-address.ts'
import { customerIds, readRouting, requireManager } from './routing.ts'
import { sealFor } from './sealed.ts'
import { newSigningSecret } from './signature.ts'
import type { WebhookRow } from './tables.ts'

const MAX_WEBHOOKS = 10
const MAX_FOR_PROVIDER = 50

interface WebhookFields {
  name: string
  url: string
  format?: AlertFormat
  enabled?: boolean
  lowest_severity?: Severity
  health?: boolean
  routing?: WantedRouting | null
}

/** The signing secret is shown once, when it is made. */
interface WithSecret {
  row: WebhookRow
  secret: string
}

type DestinationColumns = Pick<WebhookRow, 'format' | 'origin' | 'sealed_url' | 'language'>

function destinationColumns(call: AdminCall, { url, ...shown }: Destination): DestinationColumns {
  const { services, company, language } = call
  return { ...shown, language, sealed_url: sealFor(services, company.id, url) }
}

/** Whether a new destination must be sent a code. If so, that mail is counted. */
async function claimCodeMail(call: AdminCall, destination: Destination): Promise<boolean> {
  if (!(await awaitsCode(call.db, { ...destination, code_entered: false }))) return false
  await limitCodeMails(call, destination.origin)
  return true
}

async function announce(
  call: AdminCall,
  action: string,
  row: WebhookRow,
  before = row,
): Promise<void> {
  const { db, services } = call
  await audit(call, action, { name: row.name, origin: row.origin })
  services.live.publish(db.companyId, ['webhooks'])
  if (!row.routing && !before.routing) return
  for (const id of await customerIds(db)) services.live.publish(id, ['webhooks'])
}

/** A channel that the caller may change or use. */
export async function findOwn(call: AdminCall, id: number, db = call.db): Promise<WebhookRow> {
  const row = await findWebhook(db, id)
  if (!row) throw notFound()
  if (row.routing) requireManager(call)
  return row
}

/** Changes to a company's channels take turns, so that what one checked still holds. */
function withChannel<Result>(
  call: AdminCall,
  id: number,
  change: (transaction: CompanyDb, row: WebhookRow) => Promise<Result>,
): Promise<Result> {
  return call.db.inTransaction(async (db) => {
    await lockHolders(db)
    return change(db, await findOwn(call, id, db))
  })
}

function update(
  db: CompanyDb,
  id: number,
  columns: Updateable<Tables['webhooks']>,
): Promise<WebhookRow> {
  return db
    .updateTable('webhooks')
    .set(columns)
    .where('id', '=', id)
    .returningAll()
    .executeTakeFirstOrThrow(notFound)
}

export function readWebhooks(db: CompanyDb): Promise<WebhookRow[]> {
  return db.selectFrom('webhooks').selectAll().orderBy('id').execute()
}

export async function addWebhook(call: AdminCall, fields: WebhookFields): Promise<WithSecret> {
  const { services, caller, company } = call
  const { name, enabled, lowest_severity = 'low', health = true } = fields
  const routing = fields.routing && (await readRouting(call, fields.routing))
  const destination = readDestination(services, fields.url, fields.format)
  const needsCode = await claimCodeMail(call, destination)
  const secret = newSigningSecret()
  const max = meets('manager', caller, company) ? MAX_FOR_PROVIDER : MAX_WEBHOOKS
  const row = await call.db.inTransaction(async (db) => {
    await lockHolders(db)
    if ((await countRows(db.selectFrom('webhooks'))) >= max) {
      checkFields({ base: msg('A company can have at most {max} webhooks', { max }) })
    }
    const created = await db
      .insertInto('webhooks')
      .values({
        company_id: db.companyId,
        name: name.trim(),
        ...destinationColumns(call, destination),
        sealed_secret: sealFor(services, company.id, secret),
        enabled,
        lowest_severity,
        health,
        routing,
        created_at: services.clock.now(),
      })
      .returningAll()
      .executeTakeFirstOrThrow()
    await setHolder(db, call, 'webhook', created.id)
    await setHolder(db, call, 'webhook_secret', created.id)
    if (routing) await setHolder(db, call, 'provider_channel', created.id)
    if (needsCode) await mailCode(call, db, created)
    return created
  })
  await announce(call, 'webhook_created', row)
  return { row, secret }
}

/** Whoever gives the URL holds the channel from then on. So does whoever first routes it. */
export async function changeWebhook(
  call: AdminCall,
  id: number,
  fields: Partial<WebhookFields>,
): Promise<WebhookRow> {
  const { name, url, format, enabled, lowest_severity, health } = fields
  const before = await findOwn(call, id)
  const routing = fields.routing && (await readRouting(call, fields.routing))
  const destination =
    url === undefined ? undefined : readDestination(call.services, url, format, before.format)
  const needsCode = destination && (await claimCodeMail(call, destination))
  const row = await withChannel(call, id, async (db, stored) => {
    if (destination) {
      await setHolder(db, call, 'webhook', id)
      await forgetHolders(db, 'webhook_url', [String(id)])
    } else if (format) checkFormatChange(stored.format, format)
    if (routing === null) await forgetHolders(db, 'provider_channel', [String(id)])
    else if (stored.routing ? destination : routing)
      await setHolder(db, call, 'provider_channel', id)
    const changed = await update(db, id, {
      name: name?.trim() ?? stored.name,
      format,
      enabled,
      lowest_severity,
      health,
      routing,
      ...(destination && {
        ...destinationColumns(call, destination),
        last_result: null,
        sealed_code: null,
        code_entered: false,
      }),
    })
    if (needsCode) await mailCode(call, db, changed)
    return changed
  })
  await announce(call, 'webhook_updated', row, before)
  return row
}

export async function mailCodeAgain(call: AdminCall, { id, origin }: WebhookRow): Promise<void> {
  await limitCodeMails(call, origin)
  await withChannel(call, id, async (db, row) => {
    if (row.origin === origin) await mailCode(call, db, row)
  })
}

export async function confirmAddress(
  call: AdminCall,
  id: number,
  code: string,
): Promise<WebhookRow> {
  await limitCodeTries(call)
  const row = await withChannel(call, id, (db, stored) => {
    checkCode(call, stored, code)
    return update(db, id, { sealed_code: null, code_entered: true })
  })
  await announce(call, 'webhook_updated', row)
  return row
}

export async function rotateSecret(call: AdminCall, id: number): Promise<WithSecret> {
  const { services, company } = call
  const secret = newSigningSecret()
  const row = await withChannel(call, id, async (db, before) => {
    await setHolder(db, call, 'webhook_secret', id)
    return update(db, id, {
      sealed_secret: sealFor(services, company.id, secret),
      sealed_previous_secret: before.sealed_secret,
      rotated_at: services.clock.now(),
    })
  })
  await announce(call, 'webhook_secret_rotated', row)
  return { row, secret }
}

export async function removeWebhook(call: AdminCall, id: number): Promise<void> {
  const row = await withChannel(call, id, async (db, stored) => {
    await db.deleteFrom('webhooks').where('id', '=', id).execute()
    return stored
  })
  await announce(call, 'webhook_deleted', row)
}
