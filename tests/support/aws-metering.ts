import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'

const PRODUCT_CODE = 'test-product'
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

/** A loopback endpoint that speaks ResolveCustomer's JSON protocol. */
export async function startMetering() {
  const purchases = new Map<string, { reply: object; faults: Fault[] }>()
  const calls: { token: string; target: unknown; authorization?: string }[] = []

  const server = createServer(async (request, response) => {
    const { RegistrationToken: token } = (await json(request)) as { RegistrationToken: string }
    const { 'x-amz-target': target, authorization } = request.headers
    calls.push({ token, target, authorization })
    const purchase = purchases.get(token)
    const fault = purchase ? purchase.faults.shift() : 'InvalidTokenException'
    response.writeHead(fault ? STATUSES[fault] : 200, {
      'content-type': 'application/x-amz-json-1.1',
    })
    response.end(JSON.stringify(fault ? { __type: fault, message: 'Refused.' } : purchase!.reply))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')

  return {
    calls,
    settings: {
      SONDE_AWS_PRODUCT_CODE: PRODUCT_CODE,
      SONDE_AWS_ENDPOINT: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    },
    /** Returns a registration token. The `faults` are answered first, one to a call. */
    buy(fields: object = {}, faults: Fault[] = []) {
      const token = `${randomUUID()}+/=`
      const reply = {
        CustomerAWSAccountId: BUYER_ACCOUNT,
        ProductCode: PRODUCT_CODE,
        LicenseArn: `arn:aws:license-manager::${BUYER_ACCOUNT}:license:l-${randomUUID()}`,
        ...fields,
      }
      purchases.set(token, { reply, faults })
      return token
    },
    stop() {
      server.closeAllConnections()
      server.close()
    },
  }
}

export type Metering = Awaited<ReturnType<typeof startMetering>>

/** Posts the form as the buyer's browser does, and returns where it is sent. */
export async function postToken(serverUrl: string, token?: string) {
  const response = await fetch(`${serverUrl}/api/v1/marketplace/aws/fulfilment`, {
    method: 'POST',
    headers: { origin: 'https://marketplace.example', connection: 'close' },
    body: new URLSearchParams(token === undefined ? {} : { 'x-amzn-marketplace-token': token }),
    redirect: 'manual',
  })
  if (response.status !== 303) throw new Error(`${response.status} ${await response.text()}`)
  return new URL(response.headers.get('location')!)
}

/** A purchase, as far as its `aws_subscription`. */
export async function subscribe(serverUrl: string, metering: Metering, fields?: object) {
  return (await postToken(serverUrl, metering.buy(fields))).searchParams.get('aws_subscription')!
}
