import { DAY, HOUR } from '../../../src/core/rules/wall-clock.ts'
import type { Feature } from '../feature.ts'
import { repeat } from './repeat.ts'

/** Short, since a busy gateway notes an id each second. */
const BATCH_IDS_KEPT_FOR = DAY

export const feature: Feature = {
  start: ({ db, clock, log }) =>
    repeat(log, 'Removing old batch ids', HOUR, () =>
      db
        .deleteFrom('batches')
        .where('received_at', '<', new Date(clock.now().getTime() - BATCH_IDS_KEPT_FOR))
        // These senders keep batches on disk, and may send one again at any later time.
        .where('collector_id', 'not in', (query) =>
          query.selectFrom('collectors').select('id').where('kind', 'in', ['appliance', 'custom']),
        )
        .execute(),
    ),
}
