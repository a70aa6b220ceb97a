import type { Generated, Selectable } from 'kysely'
import type { Message } from '../../../src/core/i18n/message.ts'
import type { ContactType } from '../../../src/core/rules/threats.ts'

interface FeedsTable {
  /** Also the id of its indicator source. */
  id: string
  /** A feed has either a company or a place in the catalogue. */
  company_id: number | null
  catalogue_id: string | null
  name: string
  protocol: 'url' | 'taxii'
  host: string
  /** Sealed: the URL and credentials of a company's own feed. */
  access: string | null
  threat: ContactType
  refresh_minutes: number
  /** Names the one queued refresh that counts. */
  turn: string | null
  due_at: Date | null
  checked_at: Date | null
  updated_at: Date | null
  etag: string | null
  last_modified: string | null
  indicators: Generated<number>
  rejected: Generated<number>
  error: Message | null
}

interface FeedKeysTable {
  company_id: number
  feed_id: string
  /** Sealed. */
  key: string
  failed_at: Date | null
}

export type FeedRow = Selectable<FeedsTable>

declare module '../database/tables.ts' {
  interface Tables {
    feeds: FeedsTable
    feed_keys: FeedKeysTable
  }
}
