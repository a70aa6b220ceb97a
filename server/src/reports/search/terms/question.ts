import { sql, type RawBuilder } from 'kysely'
import {
  TERM_NAMES,
  type SearchTerms,
  type TermName,
} from '../../../../../src/contract/api/search.ts'
import { msg } from '../../../../../src/contract/i18n/message.ts'
import { DATA_SOURCES } from '../../../../../src/contract/rules/data-sources.ts'
import { CONNECTION_OUTCOMES } from '../../../parsing/events/event.ts'
import { checkFields, Refusal } from '../../../platform/http/refusal.ts'
import type { CompanyDb } from '../../../tenancy/companies/company-db.ts'
import {
  adversaryTerm,
  answerTerm,
  destinationTerm,
  exactDestinationTerm,
  urlTerm,
} from './hosts.ts'
import {
  clientTerm,
  collectorTerm,
  labelsTerm,
  machineTerm,
  macTerm,
  siteTerm,
} from './machines.ts'
import type { Term } from './term.ts'
import { directionTerm, numberTerm, userTerm, wordTerm } from './values.ts'

const TERMS: Record<TermName, Term> = {
  client: clientTerm,
  destination: destinationTerm,
  adversary: adversaryTerm,
  exact_destination: exactDestinationTerm,
  answer: answerTerm,
  url: urlTerm,
  user: userTerm,
  mac: macTerm,
  machine: machineTerm,
  site: siteTerm,
  collector: collectorTerm,
  labels: labelsTerm,
  source: wordTerm('source', DATA_SOURCES),
  direction: directionTerm,
  protocol: wordTerm('protocol'),
  query_type: wordTerm('query_type'),
  response_code: wordTerm('response_code'),
  method: wordTerm('method'),
  action: wordTerm('action', ['allowed', 'blocked']),
  outcome: wordTerm('outcome', CONNECTION_OUTCOMES),
  port: numberTerm('destination_port'),
  status: numberTerm('status'),
  bytes: numberTerm('bytes'),
  bytes_sent: numberTerm('bytes_sent'),
  bytes_received: numberTerm('bytes_received'),
  duration: numberTerm('duration'),
}

/** Which events are asked for. Times are in milliseconds, and `to` is exclusive. */
export interface Question {
  from: number
  to: number
  collectorIds?: string[]
  /** For DuckDB, on a reader's `events`. */
  condition: RawBuilder<boolean>
}

export function givenTerms(terms: SearchTerms): TermName[] {
  return TERM_NAMES.filter((name) => /[^\s,]/.test(terms[name] ?? ''))
}

/** Refuses a term that cannot be read, naming its field. */
export async function readQuestion(
  db: CompanyDb,
  query: SearchTerms & { from: string; to: string },
): Promise<Question> {
  const [from, to] = [Date.parse(query.from), Date.parse(query.to)]
  checkFields({ to: from < to ? null : msg('The search must end after it starts') })
  const conditions = [sql<boolean>`true`]
  let collectorIds: string[] | undefined
  for (const name of givenTerms(query)) {
    const reading = await TERMS[name](query[name]?.trim() ?? '', db)
    if ('problem' in reading) {
      throw new Refusal(422, 'invalid', reading.problem, { [name]: [reading.problem] })
    }
    if (reading.condition) conditions.push(reading.condition)
    const allowed = reading.collectorIds
    if (allowed) collectorIds = collectorIds?.filter((id) => allowed.includes(id)) ?? allowed
  }
  return { from, to, collectorIds, condition: sql`(${sql.join(conditions, sql` and `)})` }
}
