import type { Metering } from '../../demo/marketplace-listing/aws-stand-in/metering.ts'

export * from '../../demo/marketplace-listing/aws-stand-in/metering.ts'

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
