import { sql, type RawBuilder } from 'kysely'
import type { Services } from '../../platform/services/services.ts'
import { forCompany, type CompanyDb } from '../../tenancy/companies/company-db.ts'
import { withCompanyLock } from '../../tenancy/companies/lock.ts'
import { storeSignal } from '../findings/store-signal.ts'
import { periodOfWindow, recentPeriod, type Period } from '../judge/windows.ts'
import type { Window } from '../signals/detector.ts'
import { decide, judgeWindow } from './judge-window.ts'
import { pace } from './pace.ts'
import { readWindow } from './read-window.ts'
import { readScope, windowsOf, type Scope } from './scope.ts'
import { clearSpan, reachOf, readSpans } from './spans.ts'
import { suspects } from './suspects.ts'

const RETRY_MS = 120_000

const inMs = (wait: number): RawBuilder<Date> =>
  sql<Date>`now() + ${wait}::int * interval '1 millisecond'`

async function schedule(
  db: CompanyDb,
  sample: boolean,
  days: number[],
  wait: number,
): Promise<void> {
  if (days.length === 0) return
  await sql`
    insert into unjudged_windows as stored (company_id, sample, day, due_at)
    select ${db.companyId}::int, ${sample}::boolean, unnest(${days}::int[]), ${inMs(wait)}
    on conflict (company_id, sample, day) do update set due_at = least(stored.due_at, excluded.due_at)
  `.execute(db)
}

/**
 * Turns what has arrived into windows to judge. A large window of live traffic can wait, because its
 * last hours are looked at now. Hold the lock on judging.
 */
export async function takeArrivals(
  services: Services,
  companyId: number,
  stopping?: AbortSignal,
): Promise<void> {
  const db = forCompany(services.bulkDb, companyId)
  const waits = services.use(pace)
  const recent = new Map<number, { scope: Scope; period: Period; days: number[] }>()
  await withCompanyLock(db, companyId, async (locked) => {
    const scopes = new Map<boolean, Scope>()
    for (const span of await readSpans(locked)) {
      const scope = scopes.get(span.sample) ?? (await readScope(locked, span.sample))
      scopes.set(span.sample, scope)
      const windows = await windowsOf(locked, scope, reachOf(span))
      const days = windows.map(({ day }) => day)
      const period = recentPeriod(span.to - 1)
      // What is older than those hours is judged at once, but not again and again: the end of every
      // long connection is that old.
      const isOld = span.from < period.from
      const paced = isOld ? waits.waitLeft(companyId, windows) : waits.usualWait(windows)
      const wait = span.isWhole ? 0 : paced
      if (wait > 0) recent.set(period.from, { scope, period, days })
      await schedule(locked, span.sample, days, wait)
      await clearSpan(locked, span)
    }
  })
  for (const { scope, period, days } of recent.values()) {
    if (await lookAtRecent(services, scope, period, stopping)) await schedule(db, false, days, 0)
  }
}

/**
 * Says whether there is something new for the long window to judge. Only that opens an incident,
 * so live traffic and an upload of it end alike. Here, an upheld signal only gains its new contacts.
 */
async function lookAtRecent(
  services: Services,
  scope: Scope,
  period: Period,
  stopping?: AbortSignal,
): Promise<boolean> {
  const known = services.use(suspects)
  let hasNews = false
  async function look(window: Window): Promise<void> {
    const signals = await decide(services, scope, window)
    for (const signal of signals.filter(({ isIncident }) => isIncident)) {
      if (known.isUpheld(signal)) await storeSignal(services, scope.companyId, window, signal)
      else if (known.raise(signal)) hasNews = true
    }
  }
  await readWindow(services, scope, period, look, stopping)
  return hasNews
}

/** Judges the window that has been due longest, and gives false if none is. Hold the lock on judging. */
export async function judgeNextWindow(
  services: Services,
  companyId: number,
  stopping?: AbortSignal,
): Promise<boolean> {
  const db = forCompany(services.bulkDb, companyId)
  const next = await db
    .selectFrom('unjudged_windows')
    .select(['sample', 'day'])
    .where('due_at', '<=', inMs(0))
    .orderBy('due_at')
    .orderBy('day')
    .limit(1)
    .executeTakeFirst()
  if (!next) return false
  const isNext = sql<boolean>`sample = ${next.sample} and day = ${next.day}`
  try {
    const scope = await readScope(db, next.sample)
    const { incidents } = await judgeWindow(services, scope, periodOfWindow(next.day), { stopping })
    if (!next.sample) services.use(pace).noteJudged(companyId, next.day)
    for (const signal of incidents) services.use(suspects).uphold(signal)
  } catch (error) {
    // So that it does not hold up the other windows.
    if (!stopping?.aborted) {
      await db
        .updateTable('unjudged_windows')
        .set({ due_at: inMs(RETRY_MS) })
        .where(isNext)
        .execute()
    }
    throw error
  }
  await db.deleteFrom('unjudged_windows').where(isNext).execute()
  return true
}
