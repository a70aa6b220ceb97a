import { once } from 'node:events'
import { connect, createServer, type AddressInfo, type Socket } from 'node:net'
import { onTestFinished } from 'vitest'

/** A way to a loopback port that can hold all bytes back. Call it within a test. */
export async function startStallingProxy(target: number) {
  const sockets = new Set<Socket>()
  const forgotten = new Set<Socket>()
  let isStalled = false

  function relay(from: Socket, to: Socket) {
    sockets.add(from)
    from.on('data', (chunk) => forgotten.has(from) || to.write(chunk))
    from.on('error', () => from.destroy())
    from.on('close', () => {
      sockets.delete(from)
      if (!forgotten.has(from)) to.destroySoon()
    })
    if (isStalled) from.pause()
  }

  const server = createServer({ noDelay: true }, (client) => {
    const onward = connect({ port: target, host: '127.0.0.1', noDelay: true })
    relay(client, onward)
    relay(onward, client)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => {
    server.close()
    for (const socket of sockets) socket.destroy()
  })

  return {
    port: (server.address() as AddressInfo).port,
    stall() {
      isStalled = true
      for (const socket of sockets) socket.pause()
    },
    resume() {
      isStalled = false
      for (const socket of sockets) socket.resume()
    },
    /** The open connections pass nothing ever again, not even their end. New ones work. */
    forget() {
      for (const socket of sockets) forgotten.add(socket)
    },
  }
}
