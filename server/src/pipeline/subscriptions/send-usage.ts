import type { Services } from '../../platform/services/services.ts'
import { forCompany } from '../../tenancy/companies/company-db.ts'
import { meteringApi } from '../../tenancy/marketplace/metering.ts'
import type { Subscription } from '../../tenancy/marketplace/tables.ts'
import { inTime } from './deadline.ts'
import { WINDOW_MS } from './record-usage.ts'
import type { Outcome, UsageRecord } from './tables.ts'

/** By a record's status, or by the name of an error that a retry would only repeat. */
const OUTCOMES: Record<string, Outcome> = {
  Success: 'accepted',
  DuplicateRecord: 'duplicate',
  CustomerNotSubscribed: 'not_subscribed',
  InvalidLicenseException: 'not_subscribed',
  TimestampOutOfBoundsException: 'late',
}

interface Answer {
  /** A key of OUTCOMES, or why the record must wait. */
  word: string
  recordId?: string
}

/** One record to a call, since AWS refuses a whole call for one record's time or dimension. */
async function send(
  services: Services,
  account: string,
  record: UsageRecord,
  stopping: AbortSignal,
): Promise<Answer> {
  if (+services.clock.now() - +record.stamped_at >= WINDOW_MS)
    return { word: 'TimestampOutOfBoundsException' }
  const { sdk, client } = await services.use(meteringApi)
  // With a ProductCode beside the LicenseArn, AWS can bill twice.
  const command = new sdk.BatchMeterUsageCommand({
    UsageRecords: [
      {
        LicenseArn: record.license_arn,
        CustomerAWSAccountId: account,
        Dimension: record.dimension,
        Timestamp: record.stamped_at,
        Quantity: record.quantity,
      },
    ],
  })
  try {
    const { Results: [result] = [] } = await inTime(stopping, (options) =>
      client.send(command, options),
    )
    return { word: result?.Status ?? 'unprocessed', recordId: result?.MeteringRecordId }
  } catch (error) {
    if (error instanceof sdk.InvalidUsageDimensionException) return { word: error.name }
    if (error instanceof Error && error.name in OUTCOMES) return { word: error.name }
    throw error
  }
}

/** Sends the records that wait, oldest first. Rejects if any must wait on. */
export async function sendUsage(
  services: Services,
  subscription: Subscription,
  stopping: AbortSignal,
): Promise<void> {
  const { company_id, license_arn, aws_account_id } = subscription
  const db = forCompany(services.db, company_id)
  const records = await db
    .selectFrom('usage_records')
    .selectAll()
    .where('license_arn', '=', license_arn)
    .where('outcome', '=', 'waiting')
    .orderBy('hour')
    .execute()
  const faults = new Set<string>()
  for (const record of records) {
    const { hour, dimension, quantity } = record
    const { word, recordId } = await send(services, aws_account_id, record, stopping)
    const outcome = OUTCOMES[word]
    if (!outcome) {
      faults.add(`${dimension}: ${word}`)
      continue
    }
    await db
      .updateTable('usage_records')
      .set({ outcome, record_id: recordId })
      .where('license_arn', '=', license_arn)
      .where('hour', '=', hour)
      .where('dimension', '=', dimension)
      .execute()
    if (outcome !== 'accepted' && quantity > 0) {
      services.log.warn(
        `AWS did not confirm ${quantity} ${dimension} of ${license_arn} for ${hour.toISOString()}: ${word}`,
      )
    }
  }
  if (faults.size > 0) throw new Error(`usage was not taken (${[...faults].join(', ')})`)
}
