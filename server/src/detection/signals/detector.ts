import type { RawBuilder } from 'kysely'
import type { Reference } from '../../parsing/reference/reference.ts'
import type { Connection } from '../../platform/duckdb/engine.ts'
import type { DetectorName, Signal } from './signal.ts'

/** A destination's past in the company, before the window. */
export interface History {
  firstSeen: number
  machines: number
}

/** A span of one company's traffic, and what else is known to judge it by. */
export interface Window extends Connection {
  /** A table in DuckDB: see traffic.ts. */
  traffic: RawBuilder<unknown>
  /** When the company's stored traffic begins. Nothing can be called new soon after. */
  watchedSince: number
  reference: Reference
  /** The ids of those that speak for many, such as a resolver or a NAT device. */
  sharedMachines?: ReadonlySet<string>
  /** Whether the allow-list covers a name or an address. */
  isAllowed(destination: string): boolean
  /** For those of these names and addresses that were contacted before. Ask once, for few. */
  history(destinations: string[]): Promise<Map<string, History>>
}

/** It reads no clock and keeps no state, so the same events always give the same signals. */
export interface Detector {
  name: DetectorName
  /**
   * A condition on aggregates of `traffic`, without which it can find nothing. It is then not run,
   * since planning its statements costs a small window far more than the events do.
   */
  needs: RawBuilder<boolean>
  detect(window: Window): Promise<Signal[]>
}
