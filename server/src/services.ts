import type { Bus } from './database/bus.ts'
import type { Database } from './database/tables.ts'
import type { Feature, Stop } from './feature.ts'
import type { Live } from './live/changes.ts'
import type { Settings } from './settings/settings.ts'

export interface Clock {
  now(): Date
}

export interface Log {
  info(line: string): void
  warn(line: string): void
  error(line: string, cause?: unknown): void
}

/** What one running server gives to its features. */
export interface Services {
  /** The embedded database has one connection: inside a transaction, query only through it. */
  db: Database
  bus: Bus
  live: Live
  settings: Settings
  clock: Clock
  log: Log
  features: readonly Feature[]
  /** This server's instance of a service, made on first use. */
  use<Instance>(service: Service<Instance>): Instance
  /** Runs when the server stops, last added first, while the database is still open. */
  onStop(stop: Stop): void
}

/** Something that a feature offers to others, such as a cache: any factory over `Services`. */
export type Service<Instance> = (services: Services) => Instance
