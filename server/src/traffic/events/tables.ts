import type { Generated } from 'kysely'

/** Some of one collector's events. */
export interface Part {
  company_id: number
  collector_id: string
  first_at: Date
  last_at: Date
  rows: number
  created_at: Date
}

/** An immutable Parquet file. Deleting its row moves its path to `unlisted_segments`. */
export interface SegmentsTable extends Part {
  /** Within the folder or the bucket. */
  path: string
  bytes: number
  /** Compaction has nothing to merge it with. */
  settled: Generated<boolean>
}

/** A small batch that is in no segment yet. */
interface WaitingBatchesTable extends Part {
  id: Generated<number>
  /** A JSON array of events. */
  events: string
}

/** A file that is being written, or is no longer listed. It outlasts its company. */
interface UnlistedSegmentsTable {
  path: string
  /** By the database's clock. Until then it may still be listed, or read. */
  remove_at: Date
  removing: Generated<boolean>
  was_listed: Generated<boolean>
}

declare module '../../platform/database/tables.ts' {
  interface Tables {
    segments: SegmentsTable
    waiting_batches: WaitingBatchesTable
    /** One row, once a server has started: where the files are. */
    segment_location: {
      single: Generated<boolean>
      location: string
      database_id: Generated<string>
    }
    /** While there is one, no file is removed. By the database's clock. */
    segment_holds: { id: string; until: Date }
    unlisted_segments: UnlistedSegmentsTable
    /** Where processes share a database and no bucket, it holds the files for all of them. */
    segment_files: { path: string; content: Buffer }
  }
}
