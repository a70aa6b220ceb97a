export const DEFAULT_LIMITS = {
  /** For one source address, which may be a whole office behind NAT. */
  queriesPerSecond: 5_000,
  /** Sources that have one share get this many sources' rate between them. */
  sourcesPerShare: 4,
  /** For one source address that the resolver does not serve. */
  refusalsPerSecond: 50,
  /** Sources whose rate is tracked at once. */
  sources: 100_000,
  queryBytes: 4_096,
  connections: 2_000,
  connectionsPerSource: 100,
  /** For all the sources that the resolver does not serve, together. */
  unknownSourceConnections: 200,
  /** A TCP connection that brings no whole query for this long is closed. */
  idleMs: 10_000,
  handshakeMs: 5_000,
  /** Replies that a TCP client has not read yet. */
  unreadBytes: 256 * 1024,
  /** Queries that wait for an upstream. */
  waitingQueries: 10_000,
  waitingQueriesPerSource: 5_000,
  upstreamConnections: 200,
  /** How long an upstream may stay silent before the next one is asked too. */
  upstreamRetryMs: 800,
  upstreamTimeoutMs: 4_000,
  /** How often a silent upstream is tried again. */
  upstreamProbeMs: 5_000,
  /** How long a stop waits for the queries that it has taken. */
  drainMs: 4_200,
  cacheBytes: 32 * 1024 * 1024,
}

export type Limits = typeof DEFAULT_LIMITS
