import { DAY, HOUR, MINUTE } from '../../../../src/contract/rules/wall-clock.ts'
import type { Services } from '../../platform/services/services.ts'
import { forCompany } from '../../tenancy/companies/company-db.ts'
import { marketplaceSettings } from '../../tenancy/marketplace/settings.ts'
import type { Subscription } from '../../tenancy/marketplace/tables.ts'
import { askContract } from './entitlements.ts'
import { hourOf, recordProbe, recordUsage, SETTLING_MS } from './record-usage.ts'
import { sendUsage } from './send-usage.ts'
import { applyStanding, type Standing } from './standing.ts'

const RETRY_MS = 5 * MINUTE

/** An account can be reinstated and a renewal can be late, so AWS is still asked for this long. */
const AFTER_END_MS = 7 * DAY

/** What AWS's answer to the latest record says of a pay-as-you-go subscription, if anything. */
async function standingByUsage(
  services: Services,
  subscription: Subscription,
): Promise<Standing | undefined> {
  const latest = await forCompany(services.db, subscription.company_id)
    .selectFrom('usage_records')
    .select(['hour', 'outcome'])
    .where('license_arn', '=', subscription.license_arn)
    .where('outcome', 'in', ['accepted', 'duplicate', 'not_subscribed'])
    .orderBy('hour', 'desc')
    .limit(1)
    .executeTakeFirst()
  const now = services.clock.now().getTime()
  const awaited = subscription.state === 'active' ? hourOf(now - SETTLING_MS) - HOUR : hourOf(now)
  if (!latest || +latest.hour < awaited) return undefined
  if (latest.outcome === 'not_subscribed') return { state: 'ended' }
  const { usageTier } = services.settings.read(marketplaceSettings)
  return { state: 'active', tier: usageTier, allowances: {}, expires_at: null }
}

/** Returns what failed. One step's failure does not hold up the others. */
async function askAndMeter(
  services: Services,
  subscription: Subscription,
  stopping: AbortSignal,
): Promise<unknown[]> {
  const { contract, usage } = services.settings.read(marketplaceSettings)
  const { followed, state, cancelled_at, expires_at } = subscription
  const faults: unknown[] = []
  const note = (fault: unknown): undefined => void faults.push(fault)

  let standing: Standing | undefined
  if (cancelled_at) standing = { state: 'ended' }
  else if (contract.size > 0)
    standing = await askContract(services, subscription, stopping).catch(note)

  if (followed && usage.size > 0) {
    const isAskedByUsage = contract.size === 0 && !cancelled_at
    if (state === 'active') {
      const last = Math.min(+(cancelled_at ?? services.clock.now()), +(expires_at ?? Infinity))
      const end = standing && standing.state !== 'active' ? new Date(last) : undefined
      // AWS reports an upgrade up to an hour late, so the buyer gets the larger allowance.
      const allowances = { ...subscription.allowances }
      for (const [name, amount] of Object.entries(
        standing?.state === 'active' ? standing.allowances : {},
      )) {
        allowances[name] = Math.max(amount, allowances[name] ?? 0)
      }
      await recordUsage(services, { ...subscription, allowances }, end)
    } else if (isAskedByUsage) await recordProbe(services, subscription)
    await sendUsage(services, subscription, stopping).catch(note)
    if (isAskedByUsage) standing = await standingByUsage(services, subscription)
  }
  if (standing) await applyStanding(services, subscription, standing)
  return faults
}

function nextCheck(
  { state, linked_at, ended_at }: Subscription,
  now: number,
  hasFailed: boolean,
): Date | null {
  if (ended_at && now - +ended_at > AFTER_END_MS && !hasFailed) return null
  const unsettledSince = state === 'unconfirmed' ? linked_at : ended_at
  if (hasFailed || (unsettledSince && now - +unsettledSince < HOUR)) return new Date(now + RETRY_MS)
  return new Date(hourOf(now - SETTLING_MS) + HOUR + SETTLING_MS)
}

/** Brings one subscription up to date, if it is due. Hold the company's lock on subscriptions. */
export async function checkSubscription(
  services: Services,
  { company_id, license_arn }: Pick<Subscription, 'company_id' | 'license_arn'>,
  stopping: AbortSignal,
): Promise<void> {
  const now = services.clock.now().getTime()
  const db = forCompany(services.db, company_id)
  const update = db.updateTable('cloud_accounts').where('license_arn', '=', license_arn)
  // Set first, so that a check which throws or dies is tried again, but not at once.
  const retryAt = new Date(now + RETRY_MS)
  const subscription = await update
    .set({ check_at: retryAt })
    .where('check_at', '<=', new Date(now))
    .returningAll()
    .executeTakeFirst()
  if (!subscription) return

  const faults = await askAndMeter(services, subscription, stopping)
  if (faults.length > 0 && !stopping.aborted) {
    services.log.warn(`The subscription ${license_arn} will be checked again: ${faults.join('; ')}`)
  }

  const row = await db
    .selectFrom('cloud_accounts')
    .selectAll()
    .where('license_arn', '=', license_arn)
    .executeTakeFirst()
  if (!row) return
  const { usage } = services.settings.read(marketplaceSettings)
  const isMetered = row.followed && row.state === 'active' && usage.size > 0
  const meteredTo = row.metered_to ?? new Date(hourOf(services.clock.now().getTime()) + HOUR)
  await update.set({ metered_to: isMetered ? meteredTo : null }).execute()
  // An event that came meanwhile has asked for another check, which stands.
  await update
    .set({ check_at: nextCheck(row, now, faults.length > 0) })
    .where('check_at', '=', retryAt)
    .execute()
}
