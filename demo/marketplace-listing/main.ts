import { runExample } from '../launcher/example.ts'
import { startMarketplaceListing } from './start.ts'

await runExample(startMarketplaceListing)
