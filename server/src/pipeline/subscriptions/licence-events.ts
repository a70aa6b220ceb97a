import { enums, is, literal, string, type } from 'superstruct'
import { acrossCompanies } from '../../platform/database/across-companies.ts'
import type { Services } from '../../platform/services/services.ts'
import { marketplaceSettings } from '../../tenancy/marketplace/settings.ts'
import { inTime } from './deadline.ts'

const DEPROVISIONED = 'License Deprovisioned - Manufacturer'
const MOST_RECEIVES = 50

const licenceEvent = type({
  source: literal('aws.agreement-marketplace'),
  'detail-type': enums(['License Updated - Manufacturer', DEPROVISIONED]),
  time: string(),
  detail: type({ license: type({ arn: string() }) }),
})

function parse(body: string): unknown {
  try {
    return JSON.parse(body)
  } catch {
    return undefined
  }
}

/** An event for a licence that is not linked needs no keeping: AWS is asked when it is. */
async function noteEvent({ db, clock, log }: Services, body = ''): Promise<void> {
  const event = parse(body)
  if (!is(event, licenceEvent) || Number.isNaN(Date.parse(event.time))) {
    return log.warn('A message in SONDE_AWS_QUEUE_URL was no licence event, and was dropped.')
  }
  const time = new Date(event.time)
  const isEnd = event['detail-type'] === DEPROVISIONED
  await acrossCompanies(db)
    .updateTable('cloud_accounts')
    .set({ event_at: time, cancelled_at: isEnd ? time : null, check_at: clock.now() })
    .where('license_arn', '=', event.detail.license.arn)
    .where('linked_at', 'is not', null)
    .where((where) =>
      where.or([where('event_at', 'is', null), where('event_at', isEnd ? '<=' : '<', time)]),
    )
    .execute()
}

type ReadEvents = (stopping: AbortSignal) => Promise<void>

/** Reads the SQS queue that EventBridge fills. A message is deleted once it has been stored. */
export async function licenceEvents(services: Services): Promise<ReadEvents> {
  const { queueUrl: QueueUrl, region } = services.settings.read(marketplaceSettings)
  if (!QueueUrl) return async () => {}
  const { origin, hostname } = new URL(QueueUrl)
  const sdk = await import('@aws-sdk/client-sqs')
  const client = new sdk.SQSClient({
    endpoint: origin,
    region: /(?:^|\.)sqs\.([a-z\d-]+)\./.exec(hostname)?.[1] ?? region,
  })
  services.onStop(() => client.destroy())

  return async (stopping) => {
    for (let count = 0; count < MOST_RECEIVES; count++) {
      // Without a wait, SQS asks only some of its servers.
      const receive = new sdk.ReceiveMessageCommand({
        QueueUrl,
        MaxNumberOfMessages: 10,
        WaitTimeSeconds: 1,
      })
      const { Messages = [] } = await inTime(stopping, (options) => client.send(receive, options))
      if (Messages.length === 0) return
      for (const { Body, ReceiptHandle } of Messages) {
        await noteEvent(services, Body)
        const remove = new sdk.DeleteMessageCommand({ QueueUrl, ReceiptHandle })
        await inTime(stopping, (options) => client.send(remove, options))
      }
    }
  }
}
