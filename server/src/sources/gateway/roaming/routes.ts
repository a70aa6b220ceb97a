import { sql } from 'kysely'
import * as wire from '../../../../../src/contract/api/roaming.ts'
import { validateDeviceName } from '../../../../../src/contract/rules/validation-gateway.ts'
import type { Call } from '../../../platform/http/call.ts'
import { readPage } from '../../../platform/http/read-page.ts'
import { checkFields } from '../../../platform/http/refusal.ts'
import type { Services } from '../../../platform/services/services.ts'
import { route, type Route, type SignedIn } from '../../../tenancy/access/route.ts'
import { audit } from '../../../tenancy/audit/audit.ts'
import { addHolder, lockHolders, setHolder } from '../../../tenancy/offboarding/holders.ts'
import { gatewayDirectory } from '../../../traffic/gateways/directory.ts'
import { findGateway } from '../gateways.ts'
import { gatewayServer } from '../server.ts'
import { addDevice, findDevice, replaceSecret, secretOf, type DeviceRow } from './devices.ts'
import { httpsUrl } from './over-https.ts'

function describe({ id, name, created_at, last_seen_at }: DeviceRow): wire.RoamingDevice {
  return {
    id,
    name,
    created_at: created_at.toISOString(),
    last_seen_at: last_seen_at?.toISOString() ?? null,
  }
}

function describeSetup(services: Services, row: DeviceRow): wire.RoamingSetup {
  const secret = secretOf(services, row)
  const tls = services.use(gatewayServer).tlsAddress()
  return {
    ...describe(row),
    https_url: httpsUrl(services, secret),
    tls: tls ? { host: `${secret}.${tls.host}`, port: tls.port } : null,
  }
}

function named({ db, params }: Call<':gatewayUuid/:deviceUuid'> & SignedIn): Promise<DeviceRow> {
  return findDevice(db, params.gatewayUuid, params.deviceUuid)
}

async function announce(
  call: Pick<Call, 'services' | 'ip'> & SignedIn,
  action: string,
  { name }: DeviceRow,
): Promise<void> {
  await call.services.use(gatewayDirectory).announce(call.company.id)
  await audit(call, action, { name })
}

export const roamingRoutes: Route[] = [
  route(wire.listRoamingDevices, { access: 'user' }, async ({ db, params, query }) => {
    const gateway = await findGateway(db, params.gatewayUuid)
    const devices = db
      .selectFrom('roaming_devices')
      .selectAll()
      .where('collector_id', '=', gateway.id)
      .where(sql<boolean>`strpos(lower(name), lower(${query.search ?? ''})) > 0`)
      .orderBy('created_at', 'desc')
      .orderBy('id')
    return readPage(devices, query, describe)
  }),

  route(wire.createRoamingDevice, { access: 'admin', status: 201 }, async (call) => {
    const { services, params, body } = call
    const gateway = await findGateway(call.db, params.gatewayUuid)
    checkFields({ name: validateDeviceName(body.device.name) })
    const row = await call.db.inTransaction(async (db) => {
      await lockHolders(db)
      const added = await addDevice(db, services, gateway.id, body.device.name.trim())
      await setHolder(db, call, 'roaming_secret', added.id)
      return added
    })
    await announce(call, 'roaming_device_added', row)
    return describeSetup(services, row)
  }),

  route(wire.getRoamingSetup, { access: 'admin' }, async (call) => {
    const row = await named(call)
    await addHolder(call.db, call, 'roaming_secret', row.id)
    return describeSetup(call.services, row)
  }),

  route(wire.rotateRoamingSecret, { access: 'admin' }, async (call) => {
    const { id } = await named(call)
    const row = await call.db.inTransaction(async (db) => {
      await setHolder(db, call, 'roaming_secret', id)
      return replaceSecret(db, call.services, id)
    })
    await announce(call, 'roaming_secret_rotated', row)
    return describeSetup(call.services, row)
  }),

  route(wire.deleteRoamingDevice, { access: 'admin' }, async (call) => {
    const row = await named(call)
    await call.db.inTransaction(async (db) => {
      // An offboarding that is replacing its secret finishes first.
      await lockHolders(db)
      await db.deleteFrom('roaming_devices').where('id', '=', row.id).execute()
    })
    await announce(call, 'roaming_device_revoked', row)
  }),
]
