import { HOUR, MINUTE } from '../../../src/core/rules/wall-clock.ts'
import type { Services } from '../services.ts'
import { failUpload, UNFINISHED } from './records.ts'
import { INTERRUPTED } from './spool.ts'

const MAX_STANDSTILL = 2 * MINUTE
/** A page may announce several files and send them in turn. */
const MAX_WAIT_FOR_BYTES = HOUR

/** Undoes the uploads whose process has died, and fails those whose bytes never came. */
export async function sweepUploads(services: Services): Promise<void> {
  const now = services.clock.now().getTime()
  const stalled = await services.db
    .selectFrom('uploads')
    .where('status', 'in', UNFINISHED)
    .where('updated_at', '<', new Date(now - MAX_STANDSTILL))
    .where((where) =>
      where('started', '=', true).or('updated_at', '<', new Date(now - MAX_WAIT_FOR_BYTES)),
    )
    .selectAll()
    .execute()
  for (const upload of stalled) await failUpload(services, upload, INTERRUPTED)
}
