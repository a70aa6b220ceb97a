import { installChromiumIfMissing } from './test/chromium.ts'
import { PATIENT, runVitest } from './test/runners.ts'
import { finish } from './test/tally.ts'

// Runs the named browser suites, which are too long for `npm test`.
installChromiumIfMissing()
finish([await runVitest(process.argv.slice(2), [PATIENT])])
