import { TEST_ADDRESS } from '../../../src/core/rules/test-contacts.ts'
import type { NetworkEvent } from '../ingest/event.ts'
import { isUnderTestZone } from '../intel/test-names.ts'
import type { Detection, Detector } from './detector.ts'

/** A batch's events for one key of one detector, in order of time. */
export interface Stream {
  detector: Detector
  events: NetworkEvent[]
}

/** Each stream's state as JSON, by the stream's id. */
export type States = Map<string, string>

export function splitIntoStreams(
  events: readonly NetworkEvent[],
  detectors: readonly Detector[],
  isAllowed: (event: NetworkEvent) => boolean,
): Map<string, Stream> {
  const watched = events
    .filter((event) => !event.inbound && !isTest(event) && !isAllowed(event))
    .sort((a, b) => a.time - b.time)
  const streams = new Map<string, Stream>()
  for (const detector of detectors) {
    const byKey = new Map<string, NetworkEvent[]>()
    for (const event of watched) {
      const key = detector.keyOf(event)
      if (key === undefined) continue
      const known = byKey.get(key)
      if (known) known.push(event)
      else byKey.set(key, [event])
    }
    for (const [key, keyed] of byKey) {
      streams.set(`${detector.name} ${detector.version} ${key}`, { detector, events: keyed })
    }
  }
  return streams
}

/** Runs each stream on from its state, and gives the states that changed. */
export function advance(
  streams: ReadonlyMap<string, Stream>,
  states: States,
): { detections: Detection[]; changed: States } {
  const detections: Detection[] = []
  const changed: States = new Map()
  for (const [id, { detector, events }] of streams) {
    const before = states.get(id)
    const state: unknown = before === undefined ? detector.start() : JSON.parse(before)
    for (const event of events) {
      const suspicion = detector.observe(state, event)
      if (suspicion) detections.push({ ...suspicion, detector: detector.name, event })
    }
    const after = JSON.stringify(state)
    if (after !== before) changed.set(id, after)
  }
  return { detections: detections.sort(inOrder), changed }
}

export function inOrder(a: Detection, b: Detection): number {
  const identity = ({ detector, adversary, event }: Detection): string =>
    `${detector} ${adversary} ${event.client}`
  return a.event.time - b.event.time || identity(a).localeCompare(identity(b), 'en')
}

function isTest({ destination }: NetworkEvent): boolean {
  return destination === TEST_ADDRESS || isUnderTestZone(destination)
}
