import { once } from 'node:events'
import { createServer as createHttpServer, type RequestListener } from 'node:http'
import { connect, createServer, type AddressInfo, type Server, type Socket } from 'node:net'
import { onTestFinished } from 'vitest'

// Call each within a test. What it starts is stopped when the test ends.

async function listen(server: Server) {
  const sockets = new Set<Socket>()
  server.on('connection', (socket) => {
    sockets.add(socket.on('error', () => undefined).on('close', () => sockets.delete(socket)))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const dropAll = () => sockets.forEach((socket) => socket.destroy())
  onTestFinished(() => {
    server.close()
    dropAll()
  })
  const { port } = server.address() as AddressInfo
  return { port, url: `http://127.0.0.1:${port}`, dropAll }
}

export async function startPeer(respond: RequestListener) {
  const server = createHttpServer(respond)
  return { server, ...(await listen(server)) }
}

/** Joins a socket to a loopback port, until either side ends. */
export function relay(socket: Socket, port: number) {
  const far = connect(port, '127.0.0.1').on('error', () => socket.destroy())
  socket
    .on('close', () => far.destroy())
    .pipe(far)
    .pipe(socket)
  return far
}

/** Stands before the peer at a URL. While it hangs, it takes connections and never answers. */
export async function startGate(peerUrl: string) {
  let isHanging = false
  /** Of the connections that were left hanging. */
  const counts = { waiting: 0, givenUp: 0 }
  const { port, dropAll } = await listen(
    createServer((socket) => {
      if (!isHanging) return void relay(socket, Number(new URL(peerUrl).port))
      counts.waiting++
      socket.resume().on('close', () => {
        counts.waiting--
        counts.givenUp++
      })
    }),
  )
  return {
    url: peerUrl.replace(/(127\.0\.0\.1):\d+/, `$1:${port}`),
    counts,
    hang: () => void (isHanging = true),
    comeBack() {
      isHanging = false
      dropAll()
    },
  }
}
