import { test } from 'vitest'
import { CASES } from './hosts/cases.ts'
import { createStage } from './hosts/stage.ts'

const stage = createStage()

for (const { host, tags, holds } of CASES) {
  for (const [behaviour, check] of Object.entries(holds)) {
    test(`on a page that ${host}, ${behaviour}`, () => check(stage, tags))
  }
}
