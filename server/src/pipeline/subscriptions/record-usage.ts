import { DAY, HOUR, MINUTE } from '../../../../src/contract/rules/wall-clock.ts'
import type { Services } from '../../platform/services/services.ts'
import { forCompany, type CompanyDb } from '../../tenancy/companies/company-db.ts'
import { marketplaceSettings } from '../../tenancy/marketplace/settings.ts'
import type { Subscription } from '../../tenancy/marketplace/tables.ts'
import { measureUsage } from './measure.ts'

/** An hour is counted this long after its end, so that collectors' last batches are in. */
export const SETTLING_MS = 10 * MINUTE

/** AWS takes no record that is this old. */
export const WINDOW_MS = DAY

const MOST_QUANTITY = 2 ** 31 - 1

export const hourOf = (time: number): number => Math.floor(time / HOUR) * HOUR

/** The company's usage is charged to one of its subscriptions, less what they all include. */
async function charge(
  db: CompanyDb,
  subscription: Subscription,
  hour: Date,
  dimension: string,
  used: number,
): Promise<number> {
  const charged = await db
    .selectFrom('usage_records')
    .select('quantity')
    .where('hour', '=', hour)
    .where('dimension', '=', dimension)
    .where('quantity', '>', 0)
    .where('outcome', '!=', 'not_subscribed')
    .executeTakeFirst()
  if (charged) return 0
  const others = await db
    .selectFrom('cloud_accounts')
    .select('allowances')
    .where('license_arn', '!=', subscription.license_arn)
    .where((where) => where.or([where('state', '=', 'active'), where('ended_at', '>', hour)]))
    .execute()
  const included = [subscription, ...others].reduce(
    (sum, { allowances }) => sum + (allowances[dimension] ?? 0),
    0,
  )
  return Math.min(Math.max(used - included, 0), MOST_QUANTITY)
}

/** Stores a record for each hour that has settled or, with `end`, for all the time until then. */
export async function recordUsage(
  services: Services,
  subscription: Subscription,
  end?: Date,
): Promise<void> {
  const { company_id, license_arn, metered_to } = subscription
  const { usage } = services.settings.read(marketplaceSettings)
  const db = forCompany(services.db, company_id)
  const now = services.clock.now().getTime()
  const until = end?.getTime() ?? hourOf(now - SETTLING_MS)
  const from = Math.max(metered_to?.getTime() ?? until, hourOf(now - WINDOW_MS) + HOUR)
  if (metered_to && +metered_to < from) {
    services.log.warn(
      `The usage of ${license_arn} from ${metered_to.toISOString()} to ${new Date(from).toISOString()} is too old for AWS, and is not charged.`,
    )
  }

  for (let start = from; start < until; start += HOUR) {
    const hour = new Date(start)
    const used = await measureUsage(services, db, start, Math.min(start + HOUR, until))
    await db.inTransaction(async (transaction) => {
      for (const [dimension, measure] of usage) {
        const quantity = await charge(transaction, subscription, hour, dimension, used[measure])
        await transaction
          .insertInto('usage_records')
          .values({ company_id, license_arn, hour, dimension, stamped_at: hour, quantity })
          .onConflict((conflict) => conflict.doNothing())
          .execute()
      }
      await transaction
        .updateTable('cloud_accounts')
        .set({ metered_to: new Date(start + HOUR) })
        .where('license_arn', '=', license_arn)
        .execute()
    })
  }
}

/**
 * Pay-as-you-go has no entitlement to ask for, but AWS refuses a record of somebody who is not
 * subscribed. This stores one of zero for the present hour, or has that hour's sent again.
 */
export async function recordProbe(
  services: Services,
  { company_id, license_arn }: Subscription,
): Promise<void> {
  const now = services.clock.now()
  const hour = new Date(hourOf(now.getTime()))
  const dimensions = [...services.settings.read(marketplaceSettings).usage.keys()]
  await forCompany(services.db, company_id)
    .insertInto('usage_records')
    .values(
      dimensions.map((dimension) => ({
        company_id,
        license_arn,
        hour,
        dimension,
        stamped_at: now,
        quantity: 0,
      })),
    )
    .onConflict((conflict) =>
      conflict
        .columns(['company_id', 'license_arn', 'hour', 'dimension'])
        .doUpdateSet({ outcome: 'waiting' }),
    )
    .execute()
}
