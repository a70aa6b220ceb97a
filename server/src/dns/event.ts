import type { NetworkEvent } from '../ingest/event.ts'
import { RECORD_TYPE } from './header.ts'
import type { Asked, Outcome } from './resolver.ts'

const TYPE_NAMES = new Map(Object.entries(RECORD_TYPE).map(([name, type]) => [type, name]))

export function eventOf(asked: Asked<unknown>, outcome: Outcome, time: number): NetworkEvent {
  const { name, type } = asked.query
  return {
    time,
    source: 'dns-packets',
    client: asked.source,
    destination: name || '.',
    queryType: TYPE_NAMES.get(type) ?? `TYPE${type}`,
    responseCode: outcome.responseCode,
    answers: outcome.targets,
  }
}
