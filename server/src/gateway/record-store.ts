import { CollectorGone, ingest } from '../ingest/ingest.ts'
import type { Services } from '../services.ts'
import type { RecordStore } from './recorder.ts'

export function createRecordStore(
  services: Services,
  onError: RecordStore['onError'],
): RecordStore {
  return {
    async save(batch) {
      try {
        await ingest(services, { ...batch, format: 'DNS' })
      } catch (error) {
        // The gateway was deleted, and its data with it.
        if (!(error instanceof CollectorGone)) throw error
      }
    },
    async countDropped({ companyId, collectorId }, dropped) {
      await services.db
        .updateTable('collectors')
        .set((column) => ({ dropped: column('dropped', '+', dropped) }))
        .where('company_id', '=', companyId)
        .where('id', '=', collectorId)
        .execute()
      services.live.publish(companyId, ['collectors'])
    },
    onError,
  }
}
