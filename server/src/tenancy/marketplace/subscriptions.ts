import { msg } from '../../../../src/contract/i18n/message.ts'
import { acrossCompanies } from '../../platform/database/across-companies.ts'
import type { Services } from '../../platform/services/services.ts'
import { audit, type AuditSource } from '../audit/audit.ts'
import { forCompany } from '../companies/company-db.ts'
import { issueToken, peekToken } from '../sessions/tokens.ts'
import { SUBSCRIPTIONS_CHANNEL } from './check-soon.ts'
import type { Licence } from './metering.ts'
import { isListingDescribed } from './settings.ts'

const PURPOSE = 'aws_subscription'
const LIFETIME_MS = 24 * 60 * 60_000

type Store = Pick<Services, 'db' | 'clock'>

export type LinkSource = AuditSource & { services: Services }

export const UNKNOWN_SUBSCRIPTION = msg(
  'AWS Subscription Failed. The activation link is not valid or has expired. Please check your AWS Marketplace configuration',
)

/** The `aws_subscription` that stands for a licence in the buyer's browser. */
export function issueSubscription(store: Store, licence: Licence): Promise<string> {
  return issueToken(store, PURPOSE, { payload: licence, lifetimeMs: LIFETIME_MS })
}

/** The value is not used up: whoever comes second must learn that the licence is taken. */
export async function findLicence(
  store: Store,
  subscription: string,
): Promise<Licence | undefined> {
  return (await peekToken<Licence>(store, PURPOSE, subscription))?.payload
}

export async function isLinked({ db }: Store, { license_arn }: Licence): Promise<boolean> {
  const link = await acrossCompanies(db)
    .selectFrom('cloud_accounts')
    .select('company_id')
    .where('license_arn', '=', license_arn)
    .where('linked_at', 'is not', null)
    .executeTakeFirst()
  return link !== undefined
}

/**
 * Call it in a transaction. False if the licence is linked already. A conflict raises no error, so
 * the transaction can go on.
 */
export async function link(source: LinkSource, licence: Licence): Promise<boolean> {
  const { clock, settings, bus } = source.services
  const db = forCompany(source.services.db, source.company.id)
  await db
    .deleteFrom('cloud_accounts')
    .where('license_arn', '=', licence.license_arn)
    .where('linked_at', 'is', null)
    .execute()
  const linked = await db
    .insertInto('cloud_accounts')
    .values({
      ...licence,
      company_id: db.companyId,
      linked_at: clock.now(),
      check_at: clock.now(),
      followed: isListingDescribed(settings),
    })
    .onConflict((conflict) => conflict.doNothing())
    .returning('uuid')
    .executeTakeFirst()
  if (!linked) return false
  await audit(source, 'subscription_linked', { aws_account_id: licence.aws_account_id })
  bus.publish(SUBSCRIPTIONS_CHANNEL, '')
  return true
}
