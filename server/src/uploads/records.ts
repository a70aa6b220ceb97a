import { sql, type Updateable } from 'kysely'
import type { Message } from '../../../src/core/i18n/message.ts'
import type { Upload } from '../../../src/core/wire/uploads.ts'
import type { Database, Tables } from '../database/tables.ts'
import { asksForDateOrder } from '../formats/date-order.ts'
import { notFound } from '../http/refusal.ts'
import { removeCollector } from '../ingest/remove.ts'
import type { Services } from '../services.ts'
import type { UploadRow } from './tables.ts'

export const UNFINISHED = ['receiving', 'reading'] as const

export async function findUpload(db: Database, companyId: number, id: string): Promise<UploadRow> {
  const upload = await db
    .selectFrom('uploads')
    .where('company_id', '=', companyId)
    .where(sql`id::text`, '=', id)
    .selectAll()
    .executeTakeFirst()
  if (!upload) throw notFound()
  return upload
}

/** Gives false, and changes nothing, if the upload has meanwhile ended or been deleted. */
export async function updateUpload(
  services: Services,
  upload: UploadRow,
  change: Updateable<Tables['uploads']>,
): Promise<boolean> {
  const updated = await services.db
    .updateTable('uploads')
    .set({ ...change, updated_at: services.clock.now() })
    .where('company_id', '=', upload.company_id)
    .where('id', '=', upload.id)
    .where('status', 'in', UNFINISHED)
    .returning('id')
    .executeTakeFirst()
  return updated !== undefined
}

/** The data goes first: if this is cut short, the upload is still unfinished and is swept again. */
export async function failUpload(
  services: Services,
  upload: UploadRow,
  error: Message,
): Promise<void> {
  await removeCollector(services, upload.company_id, upload.id)
  await updateUpload(services, upload, { status: 'failed', sha256: null, error })
  services.live.publish(upload.company_id, ['uploads'])
}

export function describeUpload(row: UploadRow, translate: (message: Message) => string): Upload {
  const { id, name, kind, size, status, bytes_received, bytes_read, duplicate_of, result } = row
  return {
    id,
    name,
    kind,
    size,
    status,
    bytes_received,
    bytes_read,
    duplicate_of,
    created_at: row.created_at.toISOString(),
    result: result && {
      ...result,
      rejections: result.rejections.map(({ line, reason }) => ({
        line,
        reason: translate(reason),
      })),
    },
    error: row.error && translate(row.error),
    needs_date_order: asksForDateOrder(row.error),
  }
}
