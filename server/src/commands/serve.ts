import { parseArgs } from 'node:util'
import type { Command } from '../command.ts'
import { stopSignal } from '../stop-signal.ts'

export const command: Command = {
  summary: 'Run the portal, the API and the DNS gateway',
  usage: `Usage: sonde serve

Runs until it is interrupted. Settings are environment variables:

  SONDE_HOST, SONDE_PORT   where HTTP listens (127.0.0.1, 8080)
  SONDE_DNS_PORT           where the DNS gateway listens (5300)
  SONDE_DATA_DIR           the data folder (.sonde)
  SONDE_DATABASE_URL       a PostgreSQL server, instead of the embedded database
  SONDE_ALLOWED_ORIGINS    origins whose pages may embed the elements

docs/operating.md lists them all.`,

  async run(args) {
    parseArgs({ args })
    const { startServer } = await import('../server.ts')
    const server = await startServer(process.env)
    const stopped = stopSignal()
    console.log(`Sonde is ready at ${server.services.settings.publicUrl}`)
    await stopped
    await server.stop()
  },
}
