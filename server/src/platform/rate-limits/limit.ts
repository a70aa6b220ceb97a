import { createHmac } from 'node:crypto'
import { sql } from 'kysely'
import { PREPARED } from '../database/prepared.ts'
import type { Call } from '../http/call.ts'
import { networkOf } from '../http/peer.ts'
import { TooManyAttempts } from '../http/refusal.ts'
import { keys } from '../secrets/secret.ts'
import type { Services } from '../services/services.ts'

export interface Rule {
  name: string
  minutes: number
  perAccount: number
  perAddress: number
}

export const RULES = {
  password: { minutes: 15, perAccount: 20, perAddress: 100 },
  /** Second-factor and backup codes. */
  code: { minutes: 15, perAccount: 10, perAddress: 100 },
  /** Mail that a stranger can cause: recovery and confirmation. */
  recovery: { minutes: 60, perAccount: 10, perAddress: 100 },
  /** One-time tokens and API keys. */
  token: { minutes: 15, perAccount: 20, perAddress: 200 },
} satisfies Record<string, Omit<Rule, 'name'>>

type Kind = keyof typeof RULES

function keyOf({ use }: Services, ...parts: (string | number)[]): string {
  return createHmac('sha256', use(keys)('attempts')).update(parts.join(' ')).digest('base64url')
}

/** Counted before the check that it guards, so that guesses sent at once cannot slip through. */
async function count(
  { db, clock }: Services,
  key: string,
  most: number,
  minutes: number,
): Promise<void> {
  const now = clock.now()
  const end = new Date(now.getTime() + minutes * 60_000)
  const lapsed = sql`attempt_counts.resets_at <= ${now}`
  const counted = await db
    .insertInto('attempt_counts')
    .values({ key, attempts: 1, resets_at: end })
    .onConflict((conflict) =>
      conflict
        .column('key')
        .doUpdateSet({
          attempts: sql`case when ${lapsed} then 1 else attempt_counts.attempts + 1 end`,
          resets_at: sql`case when ${lapsed} then ${end} else attempt_counts.resets_at end`,
        })
        .where(sql<boolean>`${lapsed} or attempt_counts.attempts < ${most}`),
    )
    .returning('key')
    .modifyEnd(PREPARED)
    .executeTakeFirst()
  if (counted) return
  const full = await db
    .selectFrom('attempt_counts')
    .select('resets_at')
    .where('key', '=', key)
    .executeTakeFirst()
  const wait = (full?.resets_at ?? now).getTime() - now.getTime()
  throw new TooManyAttempts(Math.max(1, Math.ceil(wait / 1000)))
}

async function uncount({ db }: Services, key: string): Promise<void> {
  await db
    .updateTable('attempt_counts')
    .set({ attempts: sql`greatest(attempts - 1, 0)` })
    .where('key', '=', key)
    .modifyEnd(PREPARED)
    .execute()
}

/**
 * Counts an attempt against the caller's address and `account` (a normalised mail address or an
 * id), or refuses with 429. `refund` takes back one that proved right. Call it outside a transaction.
 */
export async function limit(
  { services, ip }: Pick<Call, 'services' | 'ip'>,
  kind: Kind | Rule,
  account?: string | number,
): Promise<{ refund(): Promise<void> }> {
  const rule = typeof kind === 'string' ? { name: kind, ...RULES[kind] } : kind
  const counters = new Map([[keyOf(services, rule.name, 'from', networkOf(ip)), rule.perAddress]])
  if (account !== undefined)
    counters.set(keyOf(services, rule.name, 'for', account), rule.perAccount)

  const counted: string[] = []
  async function refund(): Promise<void> {
    for (const key of counted.splice(0)) await uncount(services, key)
  }
  try {
    for (const [key, most] of counters) {
      await count(services, key, most, rule.minutes)
      counted.push(key)
    }
  } catch (error) {
    // Someone who keeps trying a locked account should not lock out their whole office.
    await refund()
    throw error
  }
  return { refund }
}

/** Unlocks an account whose owner has proven themselves another way, as by a password reset. */
export async function clearLimit(
  services: Services,
  kind: Kind,
  account: string | number,
): Promise<void> {
  const key = keyOf(services, kind, 'for', account)
  await services.db.deleteFrom('attempt_counts').where('key', '=', key).execute()
}
