import { sql } from 'kysely'
import type { SearchTerms } from '../../../../src/contract/api/search.ts'
import type { Selected } from './select-events.ts'
import type { Subject } from './subject.ts'

const MOST_PORTS = 20
const LOOK_UPS = 'dns-queries,dns-packets'
const CONNECTIONS = 'firewall-log,netflow,proxy-log'

/** A search takes one destination, so of several it gets the busiest. */
async function termsOf({ query, events }: Selected, subject: Subject): Promise<SearchTerms> {
  const { domain, ports = [], targets } = subject.selection
  const { kind, selection } = subject.evidence
  const [usual] = await query(sql<Record<'destination' | 'code' | 'source', string | null>>`
    select mode(destination) as destination, mode(response_code) as code, mode(source) as source
    from ${events}
  `)
  const destination = domain ?? usual?.destination ?? targets?.[0]
  // The events that version 0.1.0 stored have no source, code or port to search by.
  if (!selection) return kind === 'dga' || kind === 'network-scan' ? {} : { destination }
  if (kind === 'dga' && usual?.source === 'proxy-log') return { source: usual.source }
  if (kind === 'dga') return { source: LOOK_UPS, response_code: usual?.code ?? undefined }
  if (kind !== 'network-scan') return { destination }
  return {
    source: CONNECTIONS,
    destination: targets?.length === 1 ? targets[0] : undefined,
    port: ports.length <= MOST_PORTS ? ports.join() : undefined,
  }
}

/** The nearest that a search can come to the subject's events, as a query string. */
export async function readSearch(selected: Selected, subject: Subject): Promise<string> {
  const terms = Object.entries({
    ...(await termsOf(selected, subject)),
    machine: subject.machineId,
    from: new Date(subject.from).toISOString(),
    to: new Date(subject.to).toISOString(),
  })
  const given = terms.flatMap(([name, value]): [string, string][] => (value ? [[name, value]] : []))
  return new URLSearchParams(given).toString()
}
