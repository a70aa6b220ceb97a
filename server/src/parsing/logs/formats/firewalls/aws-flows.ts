import type { NetworkEvent } from '../../../events/event.ts'
import { isPrivateAddress } from '../../../events/private-address.ts'
import { DigestMap, digestOf } from '../../../files/digest-map.ts'
import { numberOf } from '../../../files/number.ts'
import { REPLY } from '../../../files/skips.ts'
import { emitContact } from '../../contact.ts'
import { FORWARDED } from '../../forwarded-packets.ts'
import { isEvent, type Outcome, type ParserContext } from '../../log-format.ts'
import { COUNTED, looksLikeReply, type Connection } from './connections.ts'

const MAX_FLOWS = 20_000
/** A busy connection has a record in each interval. A longer silence is taken for its end. */
const SAME_CONNECTION = 60_000
const SYN = 2
const SYN_ACK = 18
const FIRST_DYNAMIC_PORT = 32_768

/** One direction of a connection, in one interval, on one interface. */
export interface Flow extends Connection {
  time: number
  end: number
  bytes: number
  tcpFlags: number
  device: string | undefined
  /** The interface's own address, where the packets were on their way to another. */
  gateway: string | undefined
}

interface Direction {
  event?: NetworkEvent
  batch: number
  device: string | undefined
  start: number
  end: number
  bytes: number
}

function isReplyByItself(flow: Flow): boolean {
  if (flow.tcpFlags & SYN) return (flow.tcpFlags & SYN_ACK) === SYN_ACK
  if (looksLikeReply(flow)) return true
  // The wider rule is kept from the company's machines, so that it hides none of their contacts.
  const isFromService =
    numberOf(flow.clientPort) > 0 && numberOf(flow.clientPort) < FIRST_DYNAMIC_PORT
  const isAnswer = isFromService && numberOf(flow.port) >= FIRST_DYNAMIC_PORT
  return isAnswer && flow.action === 'allowed' && !isPrivateAddress(flow.client ?? '')
}

/** Makes one event of a connection's flows: each way, in each interval and on each interface. */
export function createFlowJoiner(context: ParserContext): (flow: Flow) => Outcome {
  const directions = new DigestMap<Direction>(MAX_FLOWS)
  /** When a NAT gateway was last handed packets for a destination. */
  const handedOver = new DigestMap<number>(MAX_FLOWS)

  function addUp(request: Direction | undefined, reply: Direction | undefined): void {
    const event = request?.event
    if (!event) return
    event.bytesSent = request.bytes
    event.bytesReceived = reply?.bytes
    event.bytes = request.bytes + (reply?.bytes ?? 0) || undefined
    event.duration = Math.max(request.end - event.time, 0) / 1000
    context.amend(event, request.batch)
  }

  function near(key: number, { time, end }: Flow): Direction | undefined {
    const known = directions.get(key)
    const isNear =
      known && time - known.end <= SAME_CONNECTION && known.start - end <= SAME_CONNECTION
    return isNear ? known : undefined
  }

  return (flow) => {
    const { time, end, device, bytes, client, address, port, protocol, action, gateway } = flow
    if (gateway) handedOver.set(digestOf(gateway, address, port), time)
    const handed = handedOver.get(digestOf(client, address, port)) ?? NaN
    if (Math.abs(time - handed) <= SAME_CONNECTION) return FORWARDED

    const key = digestOf(protocol, action, client, flow.clientPort, address, port)
    const other = near(digestOf(protocol, action, address, port, client, flow.clientPort), flow)
    const known = near(key, flow)
    if (known) {
      // Another interface's record is of the same packets.
      if (known.device === device) known.bytes += bytes
      known.end = Math.max(known.end, end)
      addUp(known, other)
      addUp(other, known)
      return known.event ? COUNTED : REPLY
    }

    const direction: Direction = { batch: context.perimeter.batch, device, start: time, end, bytes }
    // An outside host's record may come first, and must not hide the contact that it answers.
    const mayHaveBegun =
      numberOf(flow.clientPort) > numberOf(port) &&
      isPrivateAddress(client ?? '') &&
      !isPrivateAddress(address ?? '')
    if (other ? other.event && !mayHaveBegun : isReplyByItself(flow)) {
      directions.set(key, direction)
      addUp(other, direction)
      return REPLY
    }
    const outcome = emitContact(context, 'firewall-log', flow)
    if (!isEvent(outcome)) return outcome
    direction.event = outcome
    directions.set(key, direction)
    addUp(direction, other)
    return outcome
  }
}
