import { actionOf, emitContact } from '../contact.ts'
import { webServerTime } from '../device-time.ts'
import type { LogFormat } from '../log-format.ts'

const PACKET = /\bSRC=(\S+) DST=(\S+) LEN=/i
const TRANSPORT = /\bPROTO=(\w+)(?: SPT=\d+ DPT=(\d+))?/i
const VERDICT = /drop|reject|block|den[iy]|accept|allow/i
const FOR_THIS_HOST = /IN=\S+ OUT= /i
const ANSWER = / ACK SYN /i

export const format: LogFormat = {
  id: 'iptables',
  title: 'iptables and nftables',

  recognises: ({ message }) => PACKET.test(message),

  createParser: (context) => ({
    parse({ line, time }) {
      // An ICMP error quotes the packet that caused it, so only the first of each field counts.
      const packet = PACKET.exec(line)
      if (!packet || ANSWER.test(line)) return 'ignored'
      const prefix = line.slice(0, packet.index)
      const [, protocol, port] = TRANSPORT.exec(line) ?? []
      return emitContact(context, 'firewall-log', {
        time: time ?? webServerTime(prefix, context.readTime),
        client: packet[1],
        address: packet[2],
        port,
        protocol,
        // The kernel logs no verdict, but a rule's prefix mostly names it.
        action: actionOf(VERDICT.exec(prefix)?.[0]),
        fromOutside: FOR_THIS_HOST.test(prefix),
      })
    },
  }),
}
