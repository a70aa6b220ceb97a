import { availableParallelism } from 'node:os'
import { installChromiumIfMissing } from './test/chromium.ts'
import { runElementTests, runVitest } from './test/runners.ts'
import { finish } from './test/tally.ts'

const SUITES = ['contract', 'core', 'project', 'server']
/** From a first start to the first incident. `test:peers` runs every journey. */
const JOURNEY = 'tests/journeys/first-threat.test.ts'

const files = [...SUITES.map((name) => `tests/${name}/`), JOURNEY]
/** Each loads the server and opens a database of its own, so more than the cores only add work. */
const workers = `--maxWorkers=${Math.min(availableParallelism(), 4)}`

installChromiumIfMissing()
// The element tests mostly wait for the browser, so they run beside the others.
finish(
  await Promise.all([runVitest([...SUITES, 'journeys'], [...files, workers]), runElementTests()]),
)
