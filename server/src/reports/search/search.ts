import { sql, type RawBuilder } from 'kysely'
import type { Connection } from '../../platform/duckdb/engine.ts'
import type { Services } from '../../platform/services/services.ts'
import type { CompanyDb } from '../../tenancy/companies/company-db.ts'
import { withEvents } from '../../traffic/events/read.ts'
import { overlaps } from '../../traffic/events/snapshot.ts'
import type { Question } from './terms/question.ts'
import type { QueryQueue } from './query-queue.ts'

export interface Search {
  services: Services
  db: CompanyDb
  question: Question
  queue: QueryQueue
}

/** In milliseconds. `to` is exclusive. */
export interface Span {
  from: number
  to: number
}

/** Gives `work` the matching events of a span, as a relation. Only that span's files are opened. */
export function withMatches<Result>(
  { services, db, question, queue }: Search,
  { from, to }: Span,
  work: (connection: Connection, matches: RawBuilder<unknown>) => Promise<Result>,
): Promise<Result> {
  return withEvents(
    services,
    db,
    { from, to, collectorIds: question.collectorIds },
    async (reader) =>
      work(reader, sql`(select * from ${await reader.withEnds()} where ${question.condition})`),
    queue.signal,
  )
}

/** A span without its ends in which nothing is stored. It is empty if nothing is. */
async function storedPart({ db, question }: Search, { from, to }: Span): Promise<Span> {
  const inScope = overlaps({ from, to, collectorIds: question.collectorIds })
  const { rows } = await sql<{ first: Date | null; last: Date | null }>`
    select min(first_at) as first, max(last_at) as last from (
      select first_at, last_at from ${db.table('segments')} where ${inScope}
      union all
      select first_at, last_at from ${db.table('waiting_batches')} where ${inScope}
    ) as parts
  `.execute(db)
  const { first, last } = rows[0] ?? {}
  if (!first || !last) return { from, to: from }
  return { from: Math.max(from, first.getTime()), to: Math.min(to, last.getTime() + 1) }
}

/** Cuts what is stored of a span into steps from one end, each `growth` times the one before. */
export async function* stepsOf(
  search: Search,
  span: Span,
  { backwards, length, growth = 1 }: { backwards: boolean; length: number; growth?: number },
): AsyncGenerator<Span> {
  for (let rest = span, size = length; rest.from < rest.to; size *= growth) {
    const { from, to } = await storedPart(search, rest)
    if (from >= to) return
    const cut = backwards ? Math.max(from, to - size) : Math.min(to, from + size)
    yield backwards ? { from: cut, to } : { from, to: cut }
    rest = backwards ? { from, to: cut } : { from: cut, to }
  }
}
