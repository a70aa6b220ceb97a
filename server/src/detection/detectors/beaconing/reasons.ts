import { msg, plural } from '../../../../../src/contract/i18n/message.ts'
import { isAddress } from '../../../parsing/events/canonical.ts'
import { FEW_MACHINES, isRareAddress } from '../../signals/context/context.ts'
import {
  HTTPS_PORT,
  isReachedByName,
  isUdpServiceOverTcp,
  isWeb,
} from '../../signals/context/ports.ts'
import { siteOf, type Survey } from '../../signals/context/survey.ts'
import type { Reason } from '../../signals/signal.ts'
import { EXACT_JITTER, MIN_SURPRISE } from './rhythm.ts'
import type { Timer } from './timers.ts'

/** A timer, and how many machines keep the same one. */
interface Candidate extends Timer {
  machinesAlike: number
  /** On how many of them its jitter is heavy. */
  machinesJittered: number
}

// Periods and spans are in seconds.
const MINUTE = 60
const HOUR = 3600
const DAY = 86_400
/** More than a scheduler or the network adds by accident. */
const DELIBERATE_JITTER = 0.06
/** More than the time that a program's work adds to its sleep: as a share, and in seconds. */
const HEAVY_JITTER = 0.16
const LONGEST_WORK = 3 * MINUTE
const FAST = 15
/** Programs poll in whole minutes. One minute is also what attack tools do by default. */
const UNHURRIED = 1.5 * MINUTE
const SLOW = 4 * MINUTE
const MOSTLY_FAILED = 0.8
const BULK_BYTES = 100_000
/** Attack tools pad their messages at random, by up to about this much. */
const PADDING_BYTES = 4096

const SERVICE_WORDS = new Set(
  `ntp time update updates updater autoupdate upgrade version versions releases mirror repo
  definitions signatures license licensing telemetry metrics analytics stats crash diagnostics logs
  mail webmail imap autodiscover calendar ocsp crl status health monitor monitoring uptime captive
  connectivity connectivitycheck rss feeds weather`.split(/\s+/),
)

/** From 0 at `from` to 1 at `to`, on a scale of ratios. */
function ramp(value: number, from: number, to: number): number {
  return Math.max(0, Math.min(1, Math.log(value / from) / Math.log(to / from)))
}

export function roundedPeriod(period: number): number {
  return period < 10 ? Number(period.toPrecision(2)) : Math.round(period)
}

function regularity({ series, targets, rhythm }: Candidate): Reason {
  const seconds = roundedPeriod(rhythm.period)
  const values = {
    destination: series.target,
    beats: rhythm.beats.length,
    jitter: Math.round(rhythm.jitter * 100),
  }
  return {
    points: Math.round(25 + 20 * ramp(rhythm.surprise, MIN_SURPRISE, 45)),
    text:
      targets.length === 1
        ? plural(
            seconds,
            {
              one: 'Contacted {destination} {beats} times, about every second, give or take {jitter}%.',
              other:
                'Contacted {destination} {beats} times, about every # seconds, give or take {jitter}%.',
            },
            values,
          )
        : plural(
            seconds,
            {
              one: 'Contacted {destinations} destinations in turn, among them {destination}, {beats} times, about every second, give or take {jitter}%.',
              other:
                'Contacted {destinations} destinations in turn, among them {destination}, {beats} times, about every # seconds, give or take {jitter}%.',
            },
            { ...values, destinations: targets.length },
          ),
  }
}

function isOneSize({ series: { sizes } }: Candidate): boolean {
  return sizes !== null && sizes[1] > 0 && sizes[2] - sizes[0] <= sizes[1] * 0.2
}

function variesInSize({ series: { sizes } }: Candidate): boolean {
  return sizes !== null && sizes[2] - sizes[0] > Math.max(sizes[1] / 2, PADDING_BYTES)
}

/** One named web host that answers. */
function isWebService({ series, targets }: Candidate, { window }: Survey): boolean {
  return (
    targets.length === 1 &&
    isWeb(series) &&
    series.failed < MOSTLY_FAILED &&
    !isAddress(series.target) &&
    window.reference.siteOf(series.target).host !== 'dynamic-dns'
  )
}

export function hasHeavyJitter({ rhythm: { jitter, outerJitter } }: Timer): boolean {
  return jitter >= DELIBERATE_JITTER && (jitter + outerJitter) / 2 >= HEAVY_JITTER
}

/** One machine's jitter is measured roughly, so where several keep the timer, most of them decide. */
function isJitterHeavy(candidate: Candidate): boolean {
  const { machinesAlike, machinesJittered } = candidate
  if (machinesAlike < FEW_MACHINES) return hasHeavyJitter(candidate)
  return machinesJittered * 2 > machinesAlike
}

/** A web service's client has some jitter from its work, if its port or its sizes show it as one. */
function isJitterDeliberate(candidate: Candidate, survey: Survey): boolean {
  const { jitter, period } = candidate.rhythm
  if (jitter < DELIBERATE_JITTER) return false
  if (isJitterHeavy(candidate) || period <= FAST || !isWebService(candidate, survey)) return true
  if (variesInSize(candidate)) return false
  const isIdle = isOneSize(candidate) && jitter * period > LONGEST_WORK
  return isIdle || candidate.series.port !== HTTPS_PORT
}

/** The commonest harmless timer. A quick one is ordinary only if it fetches something each time. */
function isOrdinaryPoll(candidate: Candidate, survey: Survey): boolean {
  return (
    candidate.rhythm.period > (variesInSize(candidate) ? FAST : UNHURRIED) &&
    isWebService(candidate, survey) &&
    !isJitterDeliberate(candidate, survey)
  )
}

/** Installed software finds its server by name. Only logs with look-ups can show that it did not. */
function isUnnamed({ series }: Candidate, survey: Survey): boolean {
  return (
    isRareAddress(survey, series.target) &&
    survey.hasLookUps &&
    survey.namingOf(series.machineId) !== 'hidden'
  )
}

/** A page can poll quickly for a few minutes, so the pace counts as it lasts. */
function pace(candidate: Candidate, survey: Survey): Reason | undefined {
  const { period, jitter, active, beats } = candidate.rhythm
  if (period >= 14 * MINUTE && jitter < DELIBERATE_JITTER && !isUnnamed(candidate, survey)) {
    return {
      points: -Math.round(15 + 10 * ramp(period, 15 * MINUTE, HOUR)),
      text: msg('Scheduled tasks keep slow, exact timers like this one.'),
    }
  }
  if (isOrdinaryPoll(candidate, survey)) {
    return {
      points: -10,
      text: msg('Many ordinary programs poll a named web service on a timer like this.'),
    }
  }
  const lasted = Math.max(ramp(active, 2 * MINUTE, 30 * MINUTE), ramp(beats.length, 30, 300))
  return {
    points: Math.round(35 * ramp(period, SLOW, FAST) * lasted),
    text: msg('It checks in far more often than updates or reports need.'),
  }
}

function jitter(candidate: Candidate, survey: Survey): Reason | undefined {
  if (!isJitterDeliberate(candidate, survey)) return
  return {
    points: 20,
    text: msg('The gaps vary at random within bounds, as malware’s do to hide.'),
  }
}

function persistence({ rhythm }: Candidate): Reason {
  return {
    points: Math.round(10 * ramp(rhythm.active, HOUR, 4 * HOUR)),
    text: msg('It has kept this up for over an hour.'),
  }
}

function size(candidate: Candidate, survey: Survey): Reason | undefined {
  const median = candidate.series.sizes?.[1] ?? 0
  if (median > BULK_BYTES) {
    return { points: -25, text: msg('Each contact moves much data, as streams and backups do.') }
  }
  if (variesInSize(candidate) && isWebService(candidate, survey)) {
    return { points: -10, text: msg('The contacts vary widely in size, as real content does.') }
  }
  if (!isOneSize(candidate)) return
  return { points: 8, text: msg('The contacts are nearly all the same size.') }
}

/** Firewalls let a service's port through, so it is a place to hide. */
function disguise(candidate: Candidate, survey: Survey): Reason | undefined {
  const { series } = candidate
  const isOutOfPlace = isUdpServiceOverTcp(series)
    ? isRareAddress(survey, series.target)
    : isReachedByName(series) && isUnnamed(candidate, survey)
  if (!isOutOfPlace) return
  return {
    points: 25,
    text: msg('It uses a service’s port at a rare address, unlike that service’s usual clients.'),
  }
}

function failure({ series: { failed, isDns } }: Candidate): Reason | undefined {
  if (failed < MOSTLY_FAILED) return
  return isDns
    ? { points: -25, text: msg('The name does not resolve, as with a stale setting.') }
    : { points: 10, text: msg('It keeps trying, although it is not let through or answered.') }
}

/** Logs cut a standing connection at each keep-alive, or at the exporter's time-out. */
function continuation({ series, rhythm }: Candidate): Reason | undefined {
  const isSliced = (series.flowDuration ?? 0) >= rhythm.period * 0.8
  if (series.midStream < 0.8 && !isSliced) return
  return { points: -30, text: msg('The records look like pieces of one standing connection.') }
}

/** Words count only before the site's own name, as `update-check.example` is a common disguise. */
function purpose({ series: { target } }: Candidate, { window }: Survey): Reason | undefined {
  const words = target.slice(0, -siteOf(window, target).length).split(/[^a-z]+/)
  if (!words.some((word) => SERVICE_WORDS.has(word))) return
  return { points: -15, text: msg('Its name suggests updates, monitoring or a like service.') }
}

/** Slower timers do not make a fast one ordinary. */
function company({ others, othersAsFast: alike }: Candidate, survey: Survey): Reason | undefined {
  if (alike >= 2) {
    return {
      points: -Math.min(40, 7 * alike),
      text: msg('The machine keeps {timers} other such timers, so this one does not stand out.', {
        timers: alike,
      }),
    }
  }
  if (survey.machines >= FEW_MACHINES || others > 2) return
  return { points: 10, text: msg('The machine keeps few or no other timers like it.') }
}

/** Installed software and a shared infection both do this. The kind of timer tells them apart. */
function sharing(candidate: Candidate, survey: Survey): Reason | undefined {
  const { machinesAlike, rhythm } = candidate
  if (machinesAlike < 2) return
  const values = { machines: machinesAlike }
  const isFleet = machinesAlike >= 20 && machinesAlike * 2 >= survey.machines
  if (
    isFleet ? !isJitterHeavy(candidate) : rhythm.period >= SLOW && rhythm.jitter < DELIBERATE_JITTER
  ) {
    return {
      points: isFleet ? -20 : -10,
      text: msg('{machines} machines keep this timer, as with software that they all run.', values),
    }
  }
  return {
    points: isFleet ? 5 : 10,
    text: msg('{machines} machines keep the same timer to it.', values),
  }
}

/** On the first night, whatever a machine polls looks rare: the others are still off. */
function settling({ rhythm, first, last }: Candidate, survey: Survey): Reason | undefined {
  const { watchedSince } = survey.window
  const isScheduled = rhythm.jitter <= EXACT_JITTER && rhythm.period > UNHURRIED
  const isEarly =
    (first - watchedSince) / 1000 < 2 * rhythm.period && (last - watchedSince) / 1000 < DAY / 2
  if (!isScheduled || !isEarly || survey.machines < FEW_MACHINES) return
  return { points: -10, text: msg('The logs are too short to show who else uses it.') }
}

const REASONS = [
  regularity,
  pace,
  jitter,
  persistence,
  size,
  disguise,
  failure,
  continuation,
  purpose,
  company,
  sharing,
  settling,
]

export function reasonsOf(candidate: Candidate, survey: Survey): Reason[] {
  return REASONS.flatMap((reasonOf) => reasonOf(candidate, survey) ?? []).filter(
    ({ points }) => points !== 0,
  )
}
