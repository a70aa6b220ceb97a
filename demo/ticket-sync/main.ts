import { setTimeout as sleep } from 'node:timers/promises'
import { sondeApi, sync } from './sync.ts'
import { ticketsIn } from './tickets.ts'

const PAUSE_MS = 5000
const { SONDE_URL, SONDE_API_KEY } = process.env
const [folder] = process.argv.slice(2)

if (!SONDE_URL || !SONDE_API_KEY || !folder) {
  console.error('Usage: SONDE_URL=… SONDE_API_KEY=… npm run demo:tickets -- FOLDER')
  process.exit(1)
}

const tickets = await ticketsIn(folder)
console.log(`Tickets are in ${folder}. Edit one's status, assignee or notes. Press Ctrl+C to stop.`)
for (; ; await sleep(PAUSE_MS)) {
  await sync(sondeApi(SONDE_URL, SONDE_API_KEY), tickets).catch(({ message }: Error) =>
    console.error(message),
  )
}
