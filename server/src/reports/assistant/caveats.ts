import { describeGap } from '../../../../src/contract/guidance/coverage.ts'
import type { TimeRange } from '../../../../src/contract/rules/buckets.ts'
import type { Reader } from '../../incidents/read/reader.ts'
import { readRange } from '../../traffic/store/range.ts'
import { readCoverage } from '../coverage/coverage.ts'
import type { Facts, PeriodFacts } from './facts.ts'

/** What keeps a quiet period from being good news. */
export interface Caveats {
  feeds_and_lists_checked: number
  not_checked: string[]
  /** Those of the period and its labels among them. */
  open_incidents_of_any_date: number
}

export type GroundedFacts =
  Exclude<Facts, { period: unknown }> | { period: PeriodFacts; grounds: Caveats }

export async function withCaveats(reader: Reader, facts: Facts): Promise<GroundedFacts> {
  if (!('period' in facts)) return facts
  return { ...facts, grounds: await readCaveats(reader, readRange(facts.period)) }
}

async function readCaveats(
  { services, db, translate }: Reader,
  range: TimeRange,
): Promise<Caveats> {
  const { lists, gaps } = await readCoverage(services, db.companyId, range)
  const open = await db
    .selectFrom('incidents')
    .where('state', '=', 'open')
    .select(({ fn }) => fn.countAll<number>().as('count'))
    .executeTakeFirstOrThrow()
  return {
    feeds_and_lists_checked: lists,
    not_checked: gaps.map((gap) => translate(describeGap(gap))),
    open_incidents_of_any_date: open.count,
  }
}
