import { formatSocketAddress, type SocketAddress } from '../dns/socket-address.ts'
import { createFlowReader } from '../packets/flows.ts'
import { listenForDatagrams } from './datagrams.ts'
import type { Input, InputContext } from './input.ts'

export async function startNetflow(at: SocketAddress, context: InputContext): Promise<Input> {
  const reader = createFlowReader()
  function receive(datagram: Buffer, exporter: string): void {
    context.add(reader.read(datagram, exporter))
    context.findings.note(reader.tally)
  }
  const socket = await listenForDatagrams(at, receive, context.warn)
  const { port } = socket.address()
  return {
    description: `netflow on ${formatSocketAddress({ host: at.host, port })} (UDP)`,
    listener: { input: 'netflow', port },
    stop: () => new Promise((resolve) => socket.close(resolve)),
  }
}
