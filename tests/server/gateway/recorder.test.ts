import { setImmediate as nextTurn } from 'node:timers/promises'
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
  const ids = new Set<string>()
  function commit(batch: Batch) {
    if (ids.has(batch.batchId)) return
    ids.add(batch.batchId)
    saved[batch.collectorId] += batch.events.length
    dropped[batch.collectorId] += batch.dropped
  }
  const store = {
    async save(batch: Batch) {
      if (fails(batch, attempts.push(batch))) throw new Error('The database is down')
      commit(batch)
    },
    onDropped() {},
    onError() {},
  }
  const recorder = createRecorder(store, { gatherMs: 1, tickMs: 1, retryMs: 1, ...limits })
  return { recorder, attempts, saved, dropped, commit }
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
  const { recorder, saved, dropped } = start(() => false, { bytes: 1_000, bytesPerGateway: 600 })
  for (const gateway of [office, branch]) for (let n = 0; n < 10; n++) recorder.add(gateway, event)
  await recorder.stop()
  expect({ saved, dropped }).toEqual({
    saved: { office: 3, branch: 2 },
    dropped: { office: 7, branch: 8 },
  })
})

it('gives up on a batch that always fails, without holding up the others', async () => {
  const { recorder, saved, dropped } = start(
    (batch) => batch.collectorId === 'office' && batch.events.length > 0,
    {
      attempts: 3,
    },
  )
  recorder.add(office, event)
  recorder.add(branch, event)
  await recorder.stop()
  expect({ saved, dropped }).toEqual({
    saved: { office: 0, branch: 1 },
    dropped: { office: 1, branch: 0 },
  })
})

it('does not count as dropped a batch that was committed though every attempt seemed to fail', async () => {
  const { recorder, saved, dropped, commit } = start(
    (batch, attempt) => {
      commit(batch)
      return attempt <= 4
    },
    { attempts: 3 },
  )
  recorder.add(office, event)
  recorder.count(office, 'dropped')
  await recorder.stop()
  expect([saved.office, dropped.office]).toEqual([1, 1])
})

it('has less room for queries with large answers', async () => {
  const { recorder, saved, dropped } = start(() => false, { bytesPerGateway: 2_000 })
  const large = { ...event, answers: Array(30).fill('192.0.2.1') }
  for (let n = 0; n < 5; n++) recorder.add(office, large)
  await recorder.stop()
  expect([saved.office, dropped.office]).toEqual([1, 4])
})

it('says how much was lost when the database is down at the stop', async () => {
  const { recorder } = start(() => true, { stopMs: 20, attempts: Infinity })
  recorder.add(office, event)
  recorder.count(office, 'dropped')
  expect(await recorder.stop()).toBe(2)
})

const HOUR = 3_600_000

it('saves a test contact and a full batch at once, and lets the rest gather until the stop', async () => {
  const { recorder, saved } = start(() => false, { gatherMs: HOUR, batchEvents: 3 })
  recorder.add(branch, event)
  recorder.add(office, event)
  recorder.add(office, { ...event, destination: 'malware.sonde.test' })
  await expect.poll(() => saved).toEqual({ office: 2, branch: 0 })
  for (let n = 0; n < 3; n++) recorder.add(office, event)
  await expect.poll(() => saved).toEqual({ office: 5, branch: 0 })
  expect(await recorder.stop()).toBe(0)
  expect(saved).toEqual({ office: 5, branch: 1 })
})

it('saves a few gateways at a time, and each once', async () => {
  const saves: string[] = []
  let open = 0
  let mostOpen = 0
  async function save({ collectorId }: Batch) {
    saves.push(collectorId)
    mostOpen = Math.max(mostOpen, ++open)
    await nextTurn()
    open--
  }
  const store = { save, onDropped() {}, onError() {} }
  const recorder = createRecorder(store, { gatherMs: HOUR, tickMs: 1, gatewaysAtOnce: 2 })
  for (const collectorId of 'abcde') recorder.add({ companyId: 1, collectorId }, event)
  await recorder.stop()
  expect([saves.join(''), mostOpen]).toEqual(['abcde', 2])
})
