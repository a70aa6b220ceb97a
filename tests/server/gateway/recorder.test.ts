import { expect, it } from 'vitest'
import { createRecorder, type Batch } from '../../../server/src/gateway/recorder.ts'

const office = { companyId: 1, collectorId: 'office' }
const branch = { companyId: 2, collectorId: 'branch' }
const event = {
  time: 0,
  source: 'dns-packets',
  client: '10.0.0.1',
  destination: 'example.com',
} as const

function start(fails: (batch: Batch, attempt: number) => boolean, limits = {}) {
  const attempts: Batch[] = []
  const saved = { office: 0, branch: 0 }
  const dropped = { office: 0, branch: 0 }
  const store = {
    async save(batch: Batch) {
      if (fails(batch, attempts.push(batch))) throw new Error('The database is down')
      saved[batch.collectorId] += batch.events.length
    },
    countDropped: async ({ collectorId }, count: number) => void (dropped[collectorId] += count),
    onError() {},
  }
  const recorder = createRecorder(store, { flushMs: 1, retryMs: 1, ...limits })
  return { recorder, attempts, saved, dropped }
}

it('sends a failed batch again under the same id, without the events that came later', async () => {
  const { recorder, attempts, saved } = start((_, attempt) => {
    if (attempt === 1) recorder.add(office, event)
    return attempt < 3
  })
  recorder.add(office, event)
  expect(await recorder.stop()).toBe(0)
  const [first, second, third, next] = attempts.map(({ batchId }) => batchId)
  expect([second, third]).toEqual([first, first])
  expect(next).not.toBe(first)
  expect(attempts.map(({ events }) => events.length)).toEqual([1, 1, 1, 1])
  expect(saved.office).toBe(2)
})

it('counts what does not fit, and leaves room for other gateways', async () => {
  const { recorder, saved, dropped } = start(() => false, { events: 5, eventsPerGateway: 3 })
  for (const gateway of [office, branch]) for (let n = 0; n < 10; n++) recorder.add(gateway, event)
  await recorder.stop()
  expect({ saved, dropped }).toEqual({
    saved: { office: 3, branch: 2 },
    dropped: { office: 7, branch: 8 },
  })
})

it('gives up on a batch that always fails, without holding up the others', async () => {
  const { recorder, saved, dropped } = start((batch) => batch.collectorId === 'office', {
    attempts: 3,
  })
  recorder.add(office, event)
  recorder.add(branch, event)
  await recorder.stop()
  expect({ saved, dropped }).toEqual({
    saved: { office: 0, branch: 1 },
    dropped: { office: 1, branch: 0 },
  })
})

it('says how much was lost when the database is down at the stop', async () => {
  const { recorder } = start(() => true, { stopMs: 20, attempts: Infinity })
  recorder.add(office, event)
  expect(await recorder.stop()).toBe(1)
})
