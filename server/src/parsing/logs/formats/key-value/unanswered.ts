import type { NetworkEvent } from '../../../events/event.ts'
import { digestOf } from '../../../files/digest-map.ts'
import { WaitingQueries } from '../../waiting-queries.ts'

const keyOf = ({ client, destination, queryType }: NetworkEvent, port?: string): number =>
  digestOf(client, port, destination, queryType)

/** Where an answer's record is the event, a query is one only if no answer follows. */
export class UnansweredQueries {
  private readonly answered = new WeakSet<NetworkEvent>()
  private readonly waiting: WaitingQueries

  constructor(emit: (event: NetworkEvent) => void) {
    this.waiting = new WaitingQueries((query) => void (this.answered.has(query) || emit(query)))
  }

  add(query: NetworkEvent, clientPort?: string): void {
    this.waiting.add(keyOf(query, clientPort), query)
  }

  /** Whether this answers a query that waits, and so takes its place. */
  answers(answer: NetworkEvent, clientPort?: string): boolean {
    const query = this.waiting.claim(keyOf(answer, clientPort), () => true)
    if (query) this.answered.add(query)
    return query !== undefined
  }

  flush(): void {
    this.waiting.flush()
  }
}
