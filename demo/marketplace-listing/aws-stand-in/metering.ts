import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { createBilling, type Billing, type BillingRequest, type Reply } from './billing.ts'

const PRODUCT_CODE = 'example-product'
export const BUYER_ACCOUNT = '111122223333'

/** The SDK finds these first, so it asks no other source for credentials. */
export const DUMMY_AWS_CREDENTIALS = {
  AWS_ACCESS_KEY_ID: 'TESTKEY',
  AWS_SECRET_ACCESS_KEY: 'test-secret',
  AWS_PROFILE: '',
  AWS_EC2_METADATA_DISABLED: 'true',
}

/** The errors of ResolveCustomer in AWS's API reference, with their statuses. */
const STATUSES = {
  DisabledApiException: 400,
  ExpiredTokenException: 400,
  InternalServiceErrorException: 500,
  InvalidTokenException: 400,
  ThrottlingException: 400,
}

type Fault = keyof typeof STATUSES

export interface Metering {
  calls: { token: string; target: unknown; authorization?: string }[]
  /** What points a Sonde here. */
  settings: { SONDE_AWS_PRODUCT_CODE: string; SONDE_AWS_ENDPOINT: string }
  /** Returns a registration token. The `faults` are answered first, one to a call. */
  buy: (fields?: object, faults?: Fault[]) => string
  billing: Billing
  stop: () => void
}

/** Stands in for AWS Marketplace's APIs: a loopback endpoint with their JSON protocol. */
export async function startMetering(now = (): Date => new Date()): Promise<Metering> {
  const purchases = new Map<string, { reply: object; faults: Fault[] }>()
  const calls: Metering['calls'] = []
  const billing = createBilling(PRODUCT_CODE, now)

  function resolveCustomer(token: string): Reply {
    const purchase = purchases.get(token)
    const fault = purchase ? purchase.faults.shift() : 'InvalidTokenException'
    return fault
      ? [STATUSES[fault], { __type: fault, message: 'Refused.' }]
      : [200, purchase!.reply]
  }

  const server = createServer(async (request, response) => {
    const body = (await json(request).catch(() => null)) as
      (BillingRequest & { RegistrationToken?: string }) | null
    const token = body?.RegistrationToken ?? ''
    const { 'x-amz-target': target, authorization } = request.headers
    calls.push({ token, target, authorization })
    const [status, reply] = billing.answer(String(target), body ?? {}) ?? resolveCustomer(token)
    response.writeHead(status, {
      'content-type': 'application/x-amz-json-1.1',
      'x-amzn-requestid': randomUUID(),
    })
    response.end(JSON.stringify(reply))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')

  return {
    calls,
    billing,
    settings: {
      SONDE_AWS_PRODUCT_CODE: PRODUCT_CODE,
      SONDE_AWS_ENDPOINT: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    },
    buy(fields = {}, faults = []) {
      const token = `${randomUUID()}+/=`
      const reply = {
        CustomerAWSAccountId: BUYER_ACCOUNT,
        ProductCode: PRODUCT_CODE,
        LicenseArn: `arn:aws:license-manager::${BUYER_ACCOUNT}:license:l-${randomUUID()}`,
        ...fields,
      }
      billing.licences.set(reply.LicenseArn, [
        { Dimension: 'defender', Value: { IntegerValue: 1 } },
      ])
      purchases.set(token, { reply, faults })
      return token
    },
    stop() {
      server.closeAllConnections()
      server.close()
    },
  }
}
