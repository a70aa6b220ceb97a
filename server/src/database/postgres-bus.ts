import { randomUUID } from 'node:crypto'
import pg from 'pg'
import type { Log } from '../services.ts'
import { createLocalBus, type Bus } from './bus.ts'

const RECONNECT_DELAY_MS = 1000

type Envelope = [sender: string, channel: string, message: string]

export interface PostgresBus extends Bus {
  close(): Promise<void>
}

export async function openPostgresBus(pool: pg.Pool, log: Log): Promise<PostgresBus> {
  const self = randomUUID()
  const local = createLocalBus()
  let listener: pg.Client
  let retry: NodeJS.Timeout | undefined
  let closed = false

  function receive({ payload = '' }: pg.Notification): void {
    try {
      const [sender, channel, message] = JSON.parse(payload) as Envelope
      if (sender !== self) local.publish(channel, message)
    } catch (error) {
      log.error('A message from another process could not be handled', error)
    }
  }

  async function listen(): Promise<void> {
    const client = new pg.Client({ ...pool.options, application_name: 'sonde-bus' })
    listener = client
    client.on('notification', receive)
    client.on('error', (error) => log.warn(`Lost the database's notifications: ${error.message}`))
    try {
      await client.connect()
      await client.query('listen sonde')
    } catch (error) {
      await client.end()
      throw error
    }
    client.once('end', reconnect)
  }

  function reconnect(): void {
    if (closed) return
    retry = setTimeout(() => void listen().then(local.reportGap, reconnect), RECONNECT_DELAY_MS)
  }

  await listen()
  return {
    subscribe: local.subscribe,
    publish(channel, message) {
      local.publish(channel, message)
      if (closed) return
      pool
        .query("select pg_notify('sonde', $1)", [JSON.stringify([self, channel, message])])
        .catch((error: unknown) => log.error('Other processes could not be notified', error))
    },
    async close() {
      closed = true
      clearTimeout(retry)
      await listener.end()
    },
  }
}
