import { randomBytes, randomUUID } from 'node:crypto'
import { sql, type Selectable } from 'kysely'
import { msg } from '../../../../../src/contract/i18n/message.ts'
import { countRows } from '../../../platform/database/count-rows.ts'
import { UUID } from '../../../platform/database/uuid.ts'
import { checkFields, notFound } from '../../../platform/http/refusal.ts'
import { hashSecret, seal, unseal } from '../../../platform/secrets/sealing.ts'
import type { Services } from '../../../platform/services/services.ts'
import type { CompanyDb } from '../../../tenancy/companies/company-db.ts'
import type { RoamingDevicesTable } from '../../../traffic/gateways/tables.ts'

const MAX_DEVICES = 2_000

export type DeviceRow = Selectable<RoamingDevicesTable>

type SecretColumns = Pick<DeviceRow, 'secret_hash' | 'sealed_secret' | 'issued_at' | 'last_seen_at'>

const purpose = (id: string): string => `roaming device ${id}`

/** 128 bits in hexadecimal, since it must also serve as one label of a host name. */
function newSecret(services: Services, id: string): SecretColumns {
  const secret = randomBytes(16).toString('hex')
  return {
    secret_hash: hashSecret(secret),
    sealed_secret: seal(services, purpose(id), secret),
    issued_at: services.clock.now(),
    last_seen_at: null,
  }
}

export function secretOf(services: Services, { id, sealed_secret }: DeviceRow): string {
  const secret = unseal(services, purpose(id), sealed_secret)
  if (!secret) throw new Error('The secret of a roaming device cannot be read.')
  return secret
}

export async function findDevice(db: CompanyDb, gatewayId: string, id: string): Promise<DeviceRow> {
  if (!UUID.test(gatewayId) || !UUID.test(id)) throw notFound()
  return db
    .selectFrom('roaming_devices')
    .selectAll()
    .where(({ and }) => and({ collector_id: gatewayId, id }))
    .executeTakeFirstOrThrow(notFound)
}

/** Call it in a transaction that holds the lock of the company's holders. */
export async function addDevice(
  db: CompanyDb,
  services: Services,
  gatewayId: string,
  name: string,
): Promise<DeviceRow> {
  // The row's lock keeps the gateway from being retired meanwhile, which would leave the secret working.
  await db
    .selectFrom('collectors')
    .select('id')
    .where('id', '=', gatewayId)
    .where('retired_at', 'is', null)
    .forShare()
    .executeTakeFirstOrThrow(notFound)
  const devices = db.selectFrom('roaming_devices')
  if (await countRows(devices.where(sql<boolean>`lower(name) = lower(${name})`))) {
    checkFields({ name: msg('You already have a device with this name') })
  }
  if ((await countRows(devices)) >= MAX_DEVICES) {
    const max = MAX_DEVICES
    checkFields({ base: msg('A company can have at most {max} roaming devices', { max }) })
  }
  const id = randomUUID()
  return db
    .insertInto('roaming_devices')
    .values({
      company_id: db.companyId,
      id,
      collector_id: gatewayId,
      name,
      created_at: services.clock.now(),
      ...newSecret(services, id),
    })
    .returningAll()
    .executeTakeFirstOrThrow()
}

export function replaceSecret(db: CompanyDb, services: Services, id: string): Promise<DeviceRow> {
  return db
    .updateTable('roaming_devices')
    .set(newSecret(services, id))
    .where('id', '=', id)
    .returningAll()
    .executeTakeFirstOrThrow(notFound)
}
