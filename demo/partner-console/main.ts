import { runExample } from '../launcher/example.ts'
import { startPartnerConsole } from './start.ts'

await runExample(startPartnerConsole)
