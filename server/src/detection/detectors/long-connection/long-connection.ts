import { sql } from 'kysely'
import { msg } from '../../../../../src/contract/i18n/message.ts'
import { isAddress } from '../../../parsing/events/canonical.ts'
import { contextOf, isWellKnown } from '../../signals/context/context.ts'
import { isRoutine, isWeb } from '../../signals/context/ports.ts'
import { survey, type Survey } from '../../signals/context/survey.ts'
import type { Detector } from '../../signals/detector.ts'
import type { Reason } from '../../signals/signal.ts'
import { heldConnections, IS_LONG, MIN_SECONDS, type Held } from './held.ts'

const WORKING_DAY = 8 * 3600
/** In bytes a second. Keep-alives are under the first, and calls and downloads over the second. */
const CHATTER = { min: 10, max: 8000 }
/** A payload or a command's output tilts an exchange. At `oneWay`, the rest is acknowledgements. */
const RATIO = { even: 10, oneWay: 40 }

function length({ target, seconds }: Held): Reason {
  const share = Math.log(seconds / MIN_SECONDS) / Math.log(WORKING_DAY / MIN_SECONDS)
  return {
    points: Math.round(20 + 25 * Math.min(1, share)),
    text: msg('Kept a connection to {destination} open for {minutes} minutes.', {
      destination: target,
      minutes: Math.round(seconds / 60),
    }),
  }
}

function exchange({ sent, received, seconds, protocol }: Held): Reason | undefined {
  const more = Math.max(sent ?? 0, received ?? 0) / seconds
  const less = Math.min(sent ?? 0, received ?? 0) / seconds
  if (more > CHATTER.max || protocol === 'udp') {
    return { points: -25, text: msg('It looks like a call, a stream or a transfer.') }
  }
  if (less < CHATTER.min || more >= less * RATIO.oneWay) return
  const evenness = Math.log((less * RATIO.oneWay) / more) / Math.log(RATIO.oneWay / RATIO.even)
  return {
    points: Math.ceil(30 * Math.min(1, evenness)),
    text: msg('A little data went each way, as when a program polls for commands.'),
  }
}

function manner(held: Held, { window, namingOf }: Survey): Reason | undefined {
  if (held.connections >= 6 && held.seconds < 3600) {
    return { points: -30, text: msg('It is renewed often, as notification services are.') }
  }
  const couldBePage = isAddress(held.target)
    ? namingOf(held.machineId) === 'hidden'
    : window.reference.siteOf(held.target).host !== 'dynamic-dns'
  if (!couldBePage || !isWeb(held)) return
  return {
    points: isAddress(held.target) ? -10 : -25,
    text: msg('Open pages and chat programs hold such connections too.'),
  }
}

/** `others` counts the machine's long connections elsewhere that nothing accounts for. */
function company(
  { machineId, target }: Held,
  others: number,
  surveyed: Survey,
): Reason | undefined {
  if (others >= 2) {
    return {
      points: -Math.min(35, 6 * others),
      text: msg('The machine holds {connections} other such connections.', { connections: others }),
    }
  }
  const naming = surveyed.namingOf(machineId)
  if (others > 0 || !isAddress(target) || naming === 'hidden') return
  // Where names are visible, the missing look-up has said most of this.
  return {
    points: naming === 'visible' ? 5 : 15,
    text: msg('It is the machine’s only long connection to an unknown place.'),
  }
}

function tally(keys: string[]): Map<string, number> {
  const counts = new Map<string, number>()
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1)
  return counts
}

/** A machine that holds a connection to a destination outside, as a remote shell does. */
export const longConnection: Detector = {
  name: 'long-connection',
  needs: sql`bool_or(${IS_LONG})`,

  async detect(window) {
    const all = await heldConnections(window)
    if (all.length === 0) return []
    const targets = all.map(({ target }) => target)
    const surveyed = await survey(window, targets)
    const holders = tally(targets)
    const unexplained = new Set(
      all.filter((one) => !isRoutine(one) && !isWellKnown(window, one.target)),
    )
    const byMachine = tally([...unexplained].map(({ machineId }) => machineId))

    return all.map((held) => {
      const { machineId, client, target, first, last } = held
      const others = (byMachine.get(machineId) ?? 0) - 1
      const standing = unexplained.has(held) ? company(held, others, surveyed) : undefined
      const machinesAlike = holders.get(target) ?? 1
      return {
        detector: 'long-connection',
        threat: 'C2C',
        machineId,
        adversary: target,
        client,
        first,
        last,
        selection: { isDns: false, targets: [target] },
        reasons: [
          ...[length(held), exchange(held), manner(held, surveyed), standing].filter(
            (one) => one !== undefined,
          ),
          ...contextOf(surveyed, { ...held, machinesAlike, names: 1 }),
        ],
        facts: {
          duration_seconds: Math.round(held.seconds),
          connections: held.connections,
          bytes_sent: held.sent ?? undefined,
          bytes_received: held.received ?? undefined,
          port: held.port ?? undefined,
        },
      }
    })
  },
}
