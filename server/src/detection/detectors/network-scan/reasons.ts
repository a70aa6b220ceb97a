import { msg } from '../../../../../src/contract/i18n/message.ts'
import type { Reason } from '../../signals/signal.ts'
import {
  BREAK_IN_PORTS,
  CHECKED_PORTS,
  HOUSEKEEPING_PORTS,
  isServicePort,
  PING,
  WEB_PORTS,
} from './ports.ts'
import type { PortScan, Spread, Sweep } from './probes.ts'

const MOST = 0.7
const FAST_PER_MINUTE = 10
const VAST = 1000
const PEER_TO_PEER_PORTS = 20
const FLEET = 4

/** What the rest of the window says of a sweep. */
export interface Surroundings {
  /** The ports that its machine swept at the time, and the machines that swept its port. */
  ports: number
  machines: number
  /** Too little traffic has been seen for a monitoring server to have come round again. */
  isEarly: boolean
}

const hasFailed = ({ failed, size }: Spread): boolean => failed >= size / 2
const isAnswered = ({ answered, size }: Spread): boolean => answered >= MOST * size
const isRevisited = ({ revisited, size }: Spread): boolean => revisited >= MOST * size
const minutesOf = ({ first, last }: Spread): number =>
  Math.max(1, Math.ceil((last - first) / 60_000))

/** Each doubling adds the same, and no number opens an incident by itself. */
const breadth = (size: number, perDoubling: number): number =>
  Math.round(Math.min(65, perDoubling * Math.log2(size / 5)))

/** A monitoring server comes back to hosts that answer. A worm comes back to those that do not. */
function repetition(spread: Spread, isChecked: boolean): number {
  if (hasFailed(spread)) return -15
  const isPolled = spread.polled >= MOST * spread.size
  return isPolled && (isChecked || isAnswered(spread)) ? -85 : -45
}

function conduct(spread: Spread, isChecked: boolean): (Reason | false)[] {
  return [
    hasFailed(spread) && {
      points: 25,
      text: msg('{count} of them were refused, blocked or not answered.', { count: spread.failed }),
    },
    isAnswered(spread) && { points: -45, text: msg('Most of them answered.') },
    spread.peak >= FAST_PER_MINUTE && {
      points: 10,
      text: msg('It tried {count} within one minute.', { count: spread.peak }),
    },
    isRevisited(spread) && {
      points: repetition(spread, isChecked),
      text: msg('It came back to the same ones, as monitoring does.'),
    },
  ]
}

function portReason({ port, isInside }: Sweep): Reason | false {
  if (BREAK_IN_PORTS.includes(port)) {
    return { points: 15, text: msg('The port is for remote control, file sharing or a database.') }
  }
  if (HOUSEKEEPING_PORTS.includes(port)) {
    return { points: -55, text: msg('The port is for names, time, discovery or monitoring.') }
  }
  const isOrdinary = !isServicePort(port) || (!isInside && WEB_PORTS.includes(port))
  return (
    isOrdinary && { points: -35, text: msg('Ordinary programs call many hosts on such a port.') }
  )
}

export function sweepReasons(sweep: Sweep, around: Surroundings): Reason[] {
  const { port, size: count, client } = sweep
  const values = { client, count, minutes: minutesOf(sweep) }
  const isChecked = CHECKED_PORTS.includes(port)
  const isSearch = !isAnswered(sweep) && !isRevisited(sweep)
  // Monitoring has a list of hosts that exist, so few of them fail.
  const isGuessing = sweep.failed >= count / 4
  const isWalk = sweep.hasEdges && sweep.isInside && !isRevisited(sweep)
  const isPeerToPeer = sweep.scatteredPorts >= PEER_TO_PEER_PORTS && !sweep.isInside
  return [
    {
      points: breadth(count, 12),
      text:
        port === PING
          ? msg('Within {minutes} min, {client} pinged {count} hosts.', values)
          : msg('Within {minutes} min, {client} tried port {port} of {count} hosts.', {
              ...values,
              port: String(port),
            }),
    },
    ...conduct(sweep, isChecked),
    isSearch &&
      isGuessing &&
      !hasFailed(sweep) && {
        points: 10,
        text: msg('{count} of them were refused, blocked or not answered.', {
          count: sweep.failed,
        }),
      },
    sweep.adjacent >= MOST * count && { points: 20, text: msg('The addresses are consecutive.') },
    // On its own network a machine sends nothing to absent hosts, so a log shows few of those.
    isWalk && {
      points: 35,
      text: msg(
        'It tried the network and broadcast addresses too, as a scan of a whole range does.',
      ),
    },
    portReason(sweep),
    isSearch &&
      around.ports >= 3 && {
        points: 15,
        text: msg('It went over many hosts on {count} ports.', { count: around.ports }),
      },
    count >= VAST &&
      sweep.failed >= 0.9 * count &&
      sweep.revisited < count / 10 && {
        points: 20,
        text: msg('It hardly ever tried an address twice.'),
      },
    isPeerToPeer &&
      !isServicePort(port) && {
        points: -45,
        text: msg('It calls many hosts on ports of their own, as peer-to-peer programs do.'),
      },
    around.machines >= FLEET &&
      !BREAK_IN_PORTS.includes(port) && {
        points: -40,
        text: msg('{count} machines in the company do the same.', { count: around.machines }),
      },
    around.isEarly &&
      isChecked &&
      !isGuessing &&
      !isWalk && {
        points: -20,
        text: msg('There is too little traffic yet to tell it from a round of monitoring.'),
      },
  ].filter((reason) => reason !== false)
}

export function portScanReasons(scan: PortScan): Reason[] {
  const { client, host, size: count } = scan
  return [
    {
      points: breadth(count, 16),
      text: msg('Within {minutes} min, {client} tried {count} ports of {host}.', {
        minutes: minutesOf(scan),
        client,
        count,
        host,
      }),
    },
    ...conduct(scan, count < 50),
    (scan.lowPorts >= 20 || scan.breakInPorts >= 6) && {
      points: 25,
      text: msg('They are the ports of more services than one host offers.'),
    },
  ].filter((reason) => reason !== false)
}
