import { BaseSequencer, type TestSpecification } from 'vitest/node'

/** Small files that take a minute or more. */
const SLOW = [
  'embedding/hosts-',
  'outside/',
  'faults/limits.',
  'peers/bucket.',
  'peers/firefox.',
  'peers/office-week.',
  'journeys/first-threat.',
]

/** With no earlier run to go by, vitest starts small files last, and the other workers then idle. */
export class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const isSlow = ({ moduleId }: TestSpecification) =>
      Number(SLOW.some((part) => moduleId.includes(`/tests/${part}`)))
    return (await super.sort(files)).sort((one, other) => isSlow(other) - isSlow(one))
  }
}
