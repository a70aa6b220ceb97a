import { sql } from 'kysely'
import { readInKeyOrder } from '../database/key-order.ts'
import type { Services } from '../services.ts'
import { IndicatorSet } from './indicator-set.ts'
import type { Indicator, IndicatorSource } from './indicator.ts'

/** Small enough that a page is collected young, on both threads. */
const PAGE_SIZE = 5000

/** One row of columns, which is several times quicker to hand over than a row for each. */
interface Page {
  values: string[]
  kinds: Indicator['kind'][]
  threats: Indicator['threat'][]
  expiries: (number | null)[]
}

function indicatorsOf({ values, kinds, threats, expiries }: Page): Indicator[] {
  return values.map((value, index) => ({
    value,
    kind: kinds[index] ?? 'domain',
    threat: threats[index] ?? 'Malware',
    expires: expiries[index] ?? undefined,
  }))
}

/** Reads a source into memory, or only what one of its versions added. */
export async function loadSet(
  { db, clock }: Services,
  source: IndicatorSource,
  addedIn?: string,
): Promise<IndicatorSet> {
  const set = new IndicatorSet(source, { now: () => clock.now().getTime() })
  let after = { value: '', kind: '' }
  for (;;) {
    const page = sql<Page>`
      select json_agg(value) as "values", json_agg(kind) as kinds, json_agg(threat) as threats,
        json_agg(extract(epoch from expires_at) * 1000) as expiries
      from (
        select value, kind, threat, expires_at from indicators
        where source_id = ${source.id} and ${addedIn ? sql`added_in = ${addedIn}` : sql`true`}
          and (value, kind) > (${after.value}, ${after.kind})
        order by value, kind limit ${PAGE_SIZE}
      ) as page
      having count(*) > 0
    `
    const indicators = (await readInKeyOrder(db, page)).flatMap(indicatorsOf)
    for (const indicator of indicators) set.add(indicator)
    const last = indicators[PAGE_SIZE - 1]
    if (!last) return set
    after = last
  }
}
