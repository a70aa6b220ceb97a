import type { Answer } from '../parsing/dns/answer.ts'
import { answerDiscoveryName } from './discovery-names.ts'
import { createForwarder } from './forwarder.ts'
import {
  CLASS_INTERNET,
  FLAG,
  PLAIN_UDP_BYTES,
  RECORD_TYPE,
  type ResponseCode,
} from '../parsing/events/dns-header.ts'
import { DEFAULT_LIMITS, type Limits } from './limits.ts'
import { listen, type Listener } from './listener.ts'
import {
  formatErrorReply,
  forwardedReply,
  localReply,
  truncatedReply,
  type LocalAnswer,
} from '../parsing/dns/packets.ts'
import { hasQueryHeader, readQuery, type Query } from '../parsing/dns/query.ts'
import { createRateLimit } from './rate-limit.ts'
import type { Reply, Transport } from './receiver.ts'
import type { SocketAddress } from '../platform/settings/socket-address.ts'

export interface Asked<Client> {
  query: Query
  /** An address, or over TLS and HTTPS whatever the owner knows the sender by. */
  source: string
  transport: Transport
  /** Undefined for a source that is not served. */
  client: Client | undefined
}

export interface Outcome {
  responseCode: string
  /** The addresses and names that an upstream gave. */
  targets?: string[]
}

export type Problem = 'malformed' | 'limited' | 'refused' | 'unanswered'

/** What a resolver's owner decides. All of it runs for every query, so it must be quick. */
export interface Policy<Client> {
  /** Whose source address this is. A source that is nobody's gets REFUSED. */
  identify(source: string): Client | undefined
  /** Names a share of the limits, for clients of which one party can make any number. */
  shareOf?(client: Client): string | undefined
  /** Answers in place of the upstream. It sees the queries of unknown sources too. */
  intercept(asked: Asked<Client>): LocalAnswer | Promise<LocalAnswer> | undefined
  /** Asked with the targets of the answer, and beforehand without them if it is not cached. */
  blocks?(client: Client, name: string, targets?: string[]): boolean | Promise<boolean>
  /** Called for each query that was answered for a client, after the reply has left. */
  record(client: Client, asked: Asked<Client>, outcome: Outcome): void
  count(problem: Problem, client: Client | undefined): void
  onError(error: unknown): void
}

interface ResolverOptions<Client> {
  address: SocketAddress
  upstreams: SocketAddress[]
  policy: Policy<Client>
  limits?: Partial<Limits>
}

export interface Resolver extends Pick<Listener, 'address' | 'receive' | 'addTls'> {
  /** Takes no more queries, answers those that it has, and closes. */
  stop(): Promise<void>
}

const UNSUPPORTED: [ResponseCode, (query: Query) => boolean][] = [
  ['NOTIMP', (query) => (query.flags & FLAG.opcode) !== 0],
  ['BADVERS', (query) => (query.edns?.version ?? 0) > 0],
  ['REFUSED', (query) => query.class !== CLASS_INTERNET],
  ['REFUSED', (query) => query.type === RECORD_TYPE.AXFR || query.type === RECORD_TYPE.IXFR],
]

/** A caching DNS forwarder. It knows no database: whom it serves is up to the policy. */
export async function startResolver<Client>(options: ResolverOptions<Client>): Promise<Resolver> {
  const { policy } = options
  const limits = { ...DEFAULT_LIMITS, ...options.limits }
  const forwarder = createForwarder(options.upstreams, limits)
  const mayAnswer = createRateLimit(limits.queriesPerSecond, limits.sources)
  const mayShare = createRateLimit(limits.queriesPerSecond * limits.sourcesPerShare, limits.sources)
  const mayRefuse = createRateLimit(limits.refusalsPerSecond, limits.sources)
  let stopped = false

  function answerLocally(asked: Asked<Client>, answer: LocalAnswer, reply: Reply): void {
    if (stopped) return
    reply(localReply(asked.query, answer))
    if (asked.client) policy.record(asked.client, asked, answer)
  }

  /** With no SOA, the reply is not cached, so lifting a block takes effect at once. */
  function block(asked: Asked<Client>, client: Client, reply: Reply, targets?: string[]): void {
    reply(localReply(asked.query, { responseCode: 'NXDOMAIN' }))
    // Not recorded as NXDOMAIN, which a detector would take for a name that does not exist.
    policy.record(client, asked, { responseCode: 'BLOCKED', targets })
  }

  function relay(asked: Asked<Client>, client: Client, answer: Answer, reply: Reply): void {
    const { query, transport } = asked
    if (transport === 'udp' && answer.packet.length > (query.edns?.udpBytes ?? PLAIN_UDP_BYTES)) {
      // Not recorded: the client asks again over TCP, and the look-up counts once.
      return reply(truncatedReply(query))
    }
    reply(forwardedReply(query, answer))
    policy.record(client, asked, answer)
  }

  function unlessBlocked(
    asked: Asked<Client>,
    client: Client,
    reply: Reply,
    targets: string[] | undefined,
    pass: () => void,
  ): void {
    const verdict = policy.blocks?.(client, asked.query.name, targets)
    const act = (isBlocked?: boolean): void =>
      isBlocked ? block(asked, client, reply, targets) : pass()
    if (!(verdict instanceof Promise)) return act(verdict)
    verdict.then((isBlocked) => stopped || act(isBlocked)).catch(policy.onError)
  }

  function askUpstream(asked: Asked<Client>, client: Client, reply: Reply): void {
    forwarder.resolve(asked.query, policy.shareOf?.(client) ?? asked.source, (answer) => {
      if (!answer) {
        policy.count('unanswered', client)
        return answerLocally(asked, { responseCode: 'SERVFAIL' }, reply)
      }
      unlessBlocked(asked, client, reply, answer.targets, () => relay(asked, client, answer, reply))
    })
  }

  function forward(asked: Asked<Client>, client: Client, reply: Reply): void {
    const cached = forwarder.cached(asked.query)
    unlessBlocked(asked, client, reply, cached?.targets, () =>
      cached ? relay(asked, client, cached, reply) : askUpstream(asked, client, reply),
    )
  }

  function receive(packet: Buffer, source: string, transport: Transport, reply: Reply): void {
    const client = policy.identify(source)
    function reject(problem: Problem, response?: Buffer): void {
      policy.count(problem, client)
      reply(response)
    }

    if (!(client ? mayAnswer : mayRefuse)(source)) return reject('limited')
    const share = client && policy.shareOf?.(client)
    if (share && !mayShare(share)) return reject('limited')
    if (!hasQueryHeader(packet)) return reject('malformed')
    const query = packet.length <= limits.queryBytes ? readQuery(packet) : undefined
    if (!query) return reject('malformed', formatErrorReply(packet))
    for (const [responseCode, applies] of UNSUPPORTED) {
      if (applies(query)) return reject('refused', localReply(query, { responseCode }))
    }

    const asked = { query, source, transport, client }
    const local = policy.intercept(asked) ?? (client ? answerDiscoveryName(query) : undefined)
    if (local instanceof Promise) {
      void local
        .catch((error: unknown): LocalAnswer => {
          policy.onError(error)
          return { responseCode: 'SERVFAIL' }
        })
        .then((answer) => answerLocally(asked, answer, reply))
        .catch(policy.onError)
    } else if (local) answerLocally(asked, local, reply)
    else if (client) forward(asked, client, reply)
    else reject('refused', localReply(query, { responseCode: 'REFUSED' }))
  }

  const listener = await listen(
    options.address,
    {
      receive(packet, source, transport, reply) {
        try {
          receive(packet, source, transport, reply)
        } catch (error) {
          policy.onError(error)
        }
      },
      serves: (source) => policy.identify(source) !== undefined,
      onError: policy.onError,
    },
    limits,
  )

  return {
    address: listener.address,
    receive: listener.receive,
    addTls: listener.addTls,
    async stop() {
      await listener.drain()
      forwarder.stop()
      stopped = true
      await listener.close()
    },
  }
}
