import { msg } from '../../../../src/contract/i18n/message.ts'
import type { NetworkEvent } from '../events/event.ts'
import { inTheFuture } from '../events/future.ts'
import type { Lease } from '../events/lease.ts'
import { Perimeter } from '../events/perimeter.ts'
import { IP_PROTOCOL } from '../events/protocols.ts'
import type { Skip } from '../files/skips.ts'
import type { CapturedPacket } from './capture-file.ts'
import { Connections } from './connections.ts'
import { DhcpTraffic } from './dhcp-traffic.ts'
import { DnsTraffic } from './dns-traffic.ts'
import { LINK_LAYERS } from './link-layers.ts'
import type { PacketOutcome } from './packet-outcome.ts'
import { readSegment, readUnreachable, type Segment } from './segment.ts'

const DNS_PORT = 53
const DHCP_PORTS = [67, 68]
const ETHERNET = 1
const LATEST_TIME = 2 ** 32 * 1000

const OTHER_PROTOCOL: Skip = { skip: msg('Packets that are not TCP, UDP or a ping') }
const TO_MANY: Skip = { skip: msg('Broadcast and multicast packets') }

function isDhcp({ protocol, sourcePort, destinationPort }: Segment): boolean {
  return (
    protocol === IP_PROTOCOL.udp &&
    DHCP_PORTS.includes(sourcePort) &&
    DHCP_PORTS.includes(destinationPort)
  )
}

function isToMany(
  { linkType, data }: CapturedPacket,
  { destination }: Segment,
  isPing: boolean,
): boolean {
  // Only the frame shows that an address is a subnet's broadcast address. A ping there is a probe.
  if (!isPing && linkType === ETHERNET && data.readUInt32BE() === 0xffffffff) return true
  return destination.readUInt8() >= (destination.length === 4 ? 224 : 0xff)
}

/** Hands each captured packet to the reader of its protocol. */
export class Traffic {
  readonly perimeter = new Perimeter()
  readonly dns: DnsTraffic
  readonly connections: Connections
  private readonly dhcp: DhcpTraffic
  private readonly latest: number

  /** Packets dated after `latest` are rejected. */
  constructor(
    emit: (event: NetworkEvent) => void,
    emitLease: (lease: Lease) => void,
    latest: number,
  ) {
    this.latest = latest
    this.dns = new DnsTraffic(emit, this.perimeter)
    this.dhcp = new DhcpTraffic(emitLease)
    this.connections = new Connections((event) => {
      this.perimeter.observe(event)
      emit(event)
    })
  }

  /** Gives at least one outcome: a TCP packet can complete several queries or requests. */
  read(captured: CapturedPacket): PacketOutcome[] {
    const { linkType, time, data } = captured
    if (!(time >= 0 && time < LATEST_TIME)) return [msg('The packet has no time that can be read.')]
    if (time > this.latest) return [inTheFuture(time)]
    const linkLayer = LINK_LAYERS.get(linkType)
    if (!linkLayer) {
      return [msg('Link type {type} is not supported. Capture on Ethernet.', { type: linkType })]
    }
    this.connections.advance(time)
    const packet = linkLayer(data)
    const segment = packet && readSegment(packet)
    if (!segment) {
      const refused = packet && readUnreachable(packet)
      if (refused) this.connections.refuse(refused)
      return [OTHER_PROTOCOL]
    }
    const isPing = segment.protocol !== IP_PROTOCOL.udp && !segment.tcp
    if (!isPing && (segment.sourcePort === DNS_PORT || segment.destinationPort === DNS_PORT)) {
      return this.dns.read(segment, time)
    }
    if (isDhcp(segment)) return [this.dhcp.read(segment.payload, time)]
    return isToMany(captured, segment, isPing) ? [TO_MANY] : this.connections.read(segment, time)
  }
}
