import type { Generated, Selectable } from 'kysely'
import type { Message } from '../../../src/core/i18n/message.ts'
import type { DateOrder } from '../../../src/core/rules/date-order.ts'
import type { ContactType } from '../../../src/core/rules/threats.ts'
import type { Upload, UploadKind, UploadResult } from '../../../src/core/wire/uploads.ts'

/** Its reasons are translated when it is asked for. */
export interface StoredResult extends Omit<UploadResult, 'rejections'> {
  rejections: { line: number; reason: Message }[]
}

/** What an upload brought belongs to a collector with the same id. A failed one has none. */
interface UploadsTable {
  company_id: number
  id: Generated<string>
  position: Generated<number>
  name: string
  kind: UploadKind
  size: number
  time_zone: string
  date_order: DateOrder | null
  threat_type: ContactType
  status: Generated<Upload['status']>
  /** Set by the one request that may send the bytes. */
  started: Generated<boolean>
  bytes_received: Generated<number>
  bytes_read: Generated<number>
  /** Only on the upload whose copy of the file counts. */
  sha256: string | null
  duplicate_of: string | null
  result: StoredResult | null
  error: Message | null
  created_at: Date
  /** Stands still when the process that was at work on it has died. */
  updated_at: Date
}

export type UploadRow = Selectable<UploadsTable>

declare module '../database/tables.ts' {
  interface Tables {
    uploads: UploadsTable
  }
}
