import { sql } from 'kysely'
import type { Services } from '../services.ts'
import { IndicatorSet } from './indicator-set.ts'
import type { Indicator, IndicatorSource } from './indicator.ts'

const PAGE_SIZE = 20_000

type StoredIndicator = Indicator & { expires_at: Date | null }

/** Reads a source into memory, or only what one of its versions added. */
export async function loadSet(
  { db, clock }: Services,
  source: IndicatorSource,
  addedIn?: string,
): Promise<IndicatorSet> {
  const set = new IndicatorSet(source, { now: () => clock.now().getTime() })
  let last: Indicator | undefined
  do {
    const page: StoredIndicator[] = await db
      .selectFrom('indicators')
      .select(['value', 'kind', 'threat', 'expires_at'])
      .where('source_id', '=', source.id)
      .where(addedIn ? sql<boolean>`added_in = ${addedIn}` : sql<boolean>`true`)
      .where(sql<boolean>`(value, kind) > (${last?.value ?? ''}, ${last?.kind ?? ''})`)
      .orderBy('value')
      .orderBy('kind')
      .limit(PAGE_SIZE)
      .execute()
    for (const { value, kind, threat, expires_at } of page) {
      set.add({ value, kind, threat, expires: expires_at?.getTime() })
    }
    last = page[PAGE_SIZE - 1]
  } while (last)
  return set
}
