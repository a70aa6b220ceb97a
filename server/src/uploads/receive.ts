import type { Readable } from 'node:stream'
import { msg, type Message } from '../../../src/core/i18n/message.ts'
import { isOutage } from '../database/outage.ts'
import { UnreadableFile } from '../formats/unreadable-file.ts'
import { withCompanyLock } from '../ingest/company-lock.ts'
import { CollectorGone } from '../ingest/ingest.ts'
import type { Services } from '../services.ts'
import { reportProgress, type Progress } from './progress.ts'
import { storeIndicators, storeLog } from './readers.ts'
import { failUpload, updateUpload } from './records.ts'
import { fillSpool, INTERRUPTED, openSpool, readSpool } from './spool.ts'
import type { UploadRow } from './tables.ts'

const READERS = { log: storeLog, indicators: storeIndicators }

type Outcome = Partial<Pick<UploadRow, 'result' | 'duplicate_of'>>

/**
 * Takes an upload from its bytes to done or failed. The file is spooled whole before it is read,
 * so a copy is known before any of it counts. From then on it no longer needs its sender.
 */
export async function receiveUpload(
  services: Services,
  upload: UploadRow,
  file: Readable,
): Promise<void> {
  const progress: Progress = { bytes_received: 0, bytes_read: 0 }
  const ended = new AbortController()
  const stopReporting = reportProgress(services, upload, progress, () =>
    ended.abort(new UnreadableFile(INTERRUPTED)),
  )
  try {
    const outcome = await take(services, upload, file, progress, ended.signal).finally(
      stopReporting,
    )
    const change = { ...outcome, bytes_received: upload.size, bytes_read: upload.size }
    if (!(await updateUpload(services, upload, { ...change, status: 'done' }))) {
      throw new UnreadableFile(INTERRUPTED)
    }
    services.live.publish(upload.company_id, ['uploads'])
  } catch (error) {
    // The reply to `done` may be all that an outage took, and then the data must stay.
    if (isOutage(error) && !(await updateUpload(services, upload, {}))) return
    await failUpload(services, upload, reasonOf(services, error))
    if (isOutage(error)) throw error
  }
}

async function take(
  services: Services,
  upload: UploadRow,
  file: Readable,
  progress: Progress,
  signal: AbortSignal,
): Promise<Outcome> {
  const spool = await openSpool(services.settings.dataDir)
  try {
    const sha256 = await fillSpool(spool, file, upload.size, progress)
    const original = await claimContent(services, upload, sha256)
    if (original) return { duplicate_of: original.name, result: original.result }
    const bytes = readSpool(spool, progress, signal)
    return { result: await READERS[upload.kind](services, upload, bytes) }
  } finally {
    await spool.close()
  }
}

/** Gives the earlier upload of the same bytes, or else readies this one for reading. */
function claimContent(
  services: Services,
  upload: UploadRow,
  sha256: string,
): Promise<UploadRow | undefined> {
  const { company_id, id, name, kind, time_zone } = upload
  return withCompanyLock(services.db, company_id, async (db) => {
    const original = await db
      .selectFrom('uploads')
      .where('company_id', '=', company_id)
      .where('kind', '=', kind)
      .where('sha256', '=', sha256)
      .selectAll()
      .executeTakeFirst()
    if (original?.status === 'done') return original
    // That one may yet fail, so this one cannot be called done.
    if (original) {
      throw new UnreadableFile(
        msg('The same file is still being read as {name}. Try again if that upload fails', {
          name: original.name,
        }),
      )
    }
    if (!(await updateUpload({ ...services, db }, upload, { status: 'reading', sha256 }))) {
      throw new UnreadableFile(INTERRUPTED)
    }
    await db
      .insertInto('collectors')
      .values({ company_id, id, kind: 'upload', name, time_zone })
      .execute()
    return undefined
  })
}

function reasonOf(services: Services, error: unknown): Message {
  if (error instanceof UnreadableFile) return error.reason
  if (error instanceof CollectorGone) return INTERRUPTED
  services.log.error('An upload failed', error)
  return msg(
    'The server could not store the file, and nothing of it was kept. Please try again later',
  )
}
