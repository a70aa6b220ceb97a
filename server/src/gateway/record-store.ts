import { CollectorGone, ingest } from '../ingest/ingest.ts'
import { metrics } from '../metrics/metrics.ts'
import type { Services } from '../services.ts'
import type { RecordStore } from './recorder.ts'

export function createRecordStore(
  services: Services,
  onError: RecordStore['onError'],
): RecordStore {
  const figures = services.use(metrics).gateway
  return {
    async save(batch) {
      try {
        await ingest(services, { ...batch, format: 'DNS' })
      } catch (error) {
        // The gateway was deleted, and its data with it.
        if (!(error instanceof CollectorGone)) throw error
      }
    },
    onDropped: (queries) => void (figures.dropped += queries),
    onError,
  }
}
