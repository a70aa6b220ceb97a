import { createHash, randomUUID } from 'node:crypto'

const HOUR_SECONDS = 3600

export type Reply = [status: number, body: object]

export interface Entitlement {
  Dimension: string
  Value: { IntegerValue?: number; BooleanValue?: boolean }
  /** In seconds, as are all times in this protocol. */
  ExpirationDate?: number
}

export interface UsageRecord {
  LicenseArn: string
  CustomerAWSAccountId: string
  Dimension: string
  Timestamp: number
  Quantity: number
}

export interface BillingRequest {
  ProductCode?: string
  Filter?: { LICENSE_ARN?: string[] }
  NextToken?: string
  UsageRecords?: UsageRecord[]
  ReceiptHandle?: string
}

export interface Billing {
  /** The licences that are in force, each with its contract's entitlements, if any. */
  licences: Map<string, Entitlement[]>
  /** The listing's metered dimensions. */
  dimensions: string[]
  /** Every record that came, and those that a buyer pays for. */
  received: UsageRecord[]
  billed: Map<string, UsageRecord & { id: string }>
  /** The bodies of the messages in the seller's queue, by receipt handle. */
  queue: Map<string, string>
  /** `lost-reply` bills a record and then fails. */
  trouble?: 'outage' | 'unprocessed' | 'lost-reply'
  /** Queues an event as EventBridge does. */
  announce(change: 'Updated' | 'Deprovisioned', licence: string, time?: Date): void
  /** Undefined for an operation that is not one of these. */
  answer(target: string, request: BillingRequest): Reply | undefined
}

const refusal = (__type: string, status = 400): Reply => [status, { __type, message: 'Refused.' }]

/** Stands in for GetEntitlements, BatchMeterUsage and SQS, as AWS's API reference describes them. */
export function createBilling(productCode: string, now: () => Date): Billing {
  /** One to a page, after an empty page, which the reference allows. */
  function getEntitlements({ ProductCode, Filter, NextToken = '0' }: BillingRequest): Reply {
    if (ProductCode !== productCode) return refusal('InvalidParameterException')
    const all = [...billing.licences]
      .filter(([arn]) => Filter?.LICENSE_ARN?.includes(arn) ?? true)
      .flatMap(([LicenseArn, held]) => held.map((one) => ({ ...one, LicenseArn, ProductCode })))
    const page = Number(NextToken)
    const Entitlements = page === 0 ? [] : all.slice(page - 1, page)
    return [200, { Entitlements, NextToken: page < all.length ? String(page + 1) : undefined }]
  }

  function meter(UsageRecord: UsageRecord): object {
    const { LicenseArn, CustomerAWSAccountId, Dimension, Timestamp, Quantity } = UsageRecord
    if (!billing.licences.has(LicenseArn)) return { UsageRecord, Status: 'CustomerNotSubscribed' }
    const key = [
      CustomerAWSAccountId,
      LicenseArn,
      Dimension,
      Math.floor(Timestamp / HOUR_SECONDS),
    ].join()
    const first = billing.billed.get(key) ?? { ...UsageRecord, id: randomUUID() }
    billing.billed.set(key, first)
    return first.Quantity === Quantity
      ? { UsageRecord, Status: 'Success', MeteringRecordId: first.id }
      : { UsageRecord, Status: 'DuplicateRecord' }
  }

  function batchMeterUsage({ ProductCode, UsageRecords = [] }: BillingRequest): Reply {
    billing.received.push(...UsageRecords)
    // AWS may bill twice for a product code beside a licence. Here that mistake is made plain.
    if (ProductCode || UsageRecords.length > 25) return refusal('ValidationException')
    for (const { Timestamp, Dimension } of UsageRecords) {
      const age = now().getTime() / 1000 - Timestamp
      if (age < 0 || age >= 24 * HOUR_SECONDS) return refusal('TimestampOutOfBoundsException')
      if (!billing.dimensions.includes(Dimension)) return refusal('InvalidUsageDimensionException')
    }
    if (billing.trouble === 'unprocessed')
      return [200, { Results: [], UnprocessedRecords: UsageRecords }]
    const Results = UsageRecords.map(meter)
    if (billing.trouble === 'lost-reply') return refusal('InternalServiceErrorException', 500)
    return [200, { Results, UnprocessedRecords: [] }]
  }

  function receiveMessage(): Reply {
    const Messages = [...billing.queue].slice(0, 10).map(([ReceiptHandle, Body]) => ({
      MessageId: ReceiptHandle,
      ReceiptHandle,
      Body,
      MD5OfBody: createHash('md5').update(Body).digest('hex'),
    }))
    return [200, Messages.length > 0 ? { Messages } : {}]
  }

  function deleteMessage({ ReceiptHandle = '' }: BillingRequest): Reply {
    billing.queue.delete(ReceiptHandle)
    return [200, {}]
  }

  const operations = new Map([
    ['AWSMPEntitlementService.GetEntitlements', getEntitlements],
    ['AWSMPMeteringService.BatchMeterUsage', batchMeterUsage],
    ['AmazonSQS.ReceiveMessage', receiveMessage],
    ['AmazonSQS.DeleteMessage', deleteMessage],
  ])

  const billing: Billing = {
    licences: new Map(),
    dimensions: ['hosts', 'records'],
    received: [],
    billed: new Map(),
    queue: new Map(),
    announce(change, arn, time = now()) {
      const event = {
        source: 'aws.agreement-marketplace',
        'detail-type': `License ${change} - Manufacturer`,
        time,
        detail: { catalog: 'AWSMarketplace', product: { code: productCode }, license: { arn } },
      }
      billing.queue.set(randomUUID(), JSON.stringify(event))
    },
    answer(target, request) {
      const operation = operations.get(target)
      if (operation && billing.trouble === 'outage')
        return refusal('InternalServiceErrorException', 500)
      return operation?.(request)
    },
  }
  return billing
}
