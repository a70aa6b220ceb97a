import type { ColumnType, Generated, Selectable } from 'kysely'
import type { Message } from '../../../../src/contract/i18n/message.ts'
import type { ContactType } from '../../../../src/contract/rules/threats.ts'
import type { ReasonCount } from '../../parsing/files/reason-counts.ts'

interface FeedsTable {
  /** Also the id of its indicator source. */
  id: string
  /** Null for a public feed that needs no key, which is stored once. With a key, each has its own. */
  company_id: number | null
  catalogue_id: string | null
  name: string
  protocol: 'url' | 'taxii' | 'misp'
  host: string
  /** Sealed: the URL and credentials of a company's own feed. */
  access: string | null
  threat: ContactType
  refresh_minutes: number
  /** The id of the one queued refresh that counts. Any other does nothing. */
  turn: string | null
  due_at: Date | null
  checked_at: Date | null
  updated_at: Date | null
  etag: string | null
  last_modified: string | null
  indicators: Generated<number>
  rejected: Generated<number>
  skipped: ColumnType<ReasonCount[], string | undefined, string>
  error: Message | null
  /** Refreshes that have failed in a row. */
  failures: Generated<number>
  /** Its copy was fetched with another company's key, and goes if this one's is refused. */
  inherited: Generated<boolean>
}

interface FeedKeysTable {
  company_id: number
  feed_id: string
  /** Sealed. */
  key: string
}

export type FeedRow = Selectable<FeedsTable>

declare module '../../platform/database/tables.ts' {
  interface Tables {
    feeds: FeedsTable
    feed_keys: FeedKeysTable
  }
}
