import { randomInt } from 'node:crypto'
import { createSocket } from 'node:dgram'
import { once } from 'node:events'
import { createServer } from 'node:net'

async function isFree(port: number) {
  const tcp = createServer()
  const udp = createSocket('udp4')
  try {
    await once(tcp.listen(port, '127.0.0.1'), 'listening')
    await once(udp.bind(port, '127.0.0.1'), 'listening')
    return true
  } catch {
    return false
  } finally {
    udp.close()
    await new Promise((resolve) => tcp.close(resolve))
  }
}

/**
 * A port that is free for TCP and UDP. It lies below the range that systems give to outgoing
 * connections, so it stays free while a server restarts.
 */
export async function freePort() {
  for (;;) {
    const port = randomInt(12_000, 32_000)
    if (await isFree(port)) return port
  }
}
