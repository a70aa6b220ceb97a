import { sql, type RawBuilder } from 'kysely'
import {
  KNOWN_CODES,
  TIER_CODES,
  tierIncludes,
  tierOf,
  TRIAL_DAYS,
  type Tier,
} from '../../../../src/contract/rules/tiers.ts'
import { DAY } from '../../../../src/contract/rules/wall-clock.ts'
import { tableAcrossCompanies } from '../../platform/database/across-companies.ts'
import type { Services } from '../../platform/services/services.ts'
import { forCompany, type CompanyDb } from './company-db.ts'
import type { CompanyRow } from './tables.ts'

export interface Plan {
  /** What applies now: `free` once a trial has ended. */
  tier: Tier
  trialEndsAt?: Date
}

async function trialEnd(db: CompanyDb, company: Pick<CompanyRow, 'created_at'>): Promise<Date> {
  const trial = await db.selectFrom('trials').select('started_at').executeTakeFirst()
  const start = trial?.started_at ?? company.created_at
  return new Date(start.getTime() + TRIAL_DAYS * DAY)
}

/** Ask this, not `billing_tier`, what a company may use: a trial ends with no change to the row. */
export async function planOf({ db, clock }: Services, company: CompanyRow): Promise<Plan> {
  const tier = tierOf(company.billing_tier)
  if (tier !== 'trial') return { tier }
  const trialEndsAt = await trialEnd(forCompany(db, company.id), company)
  return { tier: clock.now() < trialEndsAt ? 'trial' : 'free', trialEndsAt }
}

/** Over `companies`, for a query about many: whether the plan names endpoints now. */
export function hasEndpointDetail(now: Date): RawBuilder<boolean> {
  const codes = KNOWN_CODES.filter((code) => tierIncludes(tierOf(code), 'endpoint-detail'))
  return sql`billing_tier = any(${codes}::integer[]) and (billing_tier <> ${TIER_CODES.trial} or coalesce(
    (select started_at from ${tableAcrossCompanies('trials')} where company_id = companies.id),
    companies.created_at
  ) > ${new Date(now.getTime() - TRIAL_DAYS * DAY)})`
}

/** When the company's plan stops naming endpoints, as a PostgreSQL timestamp. */
export async function endOfEndpointDetail(db: CompanyDb): Promise<string> {
  const company = await db
    .selectFrom('companies')
    .select(['billing_tier', 'created_at'])
    .where('id', '=', db.companyId)
    .executeTakeFirst()
  const tier = company && tierOf(company.billing_tier)
  if (!tier || !tierIncludes(tier, 'endpoint-detail')) return '-infinity'
  return tier === 'trial' ? (await trialEnd(db, company)).toISOString() : 'infinity'
}
