import { CollectorGone } from '../../pipeline/batch/claim-batch.ts'
import { ingest } from '../../pipeline/batch/pipeline.ts'
import { metrics } from '../../platform/services/metrics.ts'
import type { Services } from '../../platform/services/services.ts'
import type { RecordStore } from './recorder.ts'
import { noteDevices } from './roaming/last-seen.ts'

export function createRecordStore(
  services: Services,
  onError: RecordStore['onError'],
): RecordStore {
  const counters = services.use(metrics).gateway
  return {
    async save(batch) {
      try {
        await ingest(services, { ...batch, format: 'DNS' })
        await noteDevices(services, batch)
      } catch (error) {
        // The gateway was deleted, and its data with it.
        if (!(error instanceof CollectorGone)) throw error
      }
    },
    onDropped: (queries) => void (counters.dropped += queries),
    onError,
  }
}
