import { describeGap } from '../../../../src/contract/guidance/coverage.ts'
import { msg, plural, type Message } from '../../../../src/contract/i18n/message.ts'
import type { Section } from '../../platform/mail/compose.ts'
import type { ReportFacts } from './facts.ts'
import { describeThreat } from './threat-wording.ts'

/** The same words go into the mail and the file. */
export interface Report {
  title: Message
  verdict: Message
  tone: 'good' | 'warning' | 'bad'
  sections: Section[]
  note: Message
}

function whatWasWatched({ events, machines, coverage }: ReportFacts): Message[][] {
  if (events === 0) return [[msg('No records of network activity arrived for this period.')]]
  const paragraphs = [
    [
      plural(events, {
        one: '# record of network activity was received.',
        other: '# records of network activity were received.',
      }),
      plural(machines, { one: '# machine was seen.', other: '# machines were seen.' }),
      msg('A record is one name that a machine looked up, or one connection.'),
    ],
  ]
  if (coverage.lists > 0) {
    paragraphs.push([
      plural(coverage.lists, {
        one: '# list of known threats is in use.',
        other: '# lists of known threats are in use.',
      }),
    ])
  }
  return paragraphs
}

function whatWasFound(facts: ReportFacts, dates: Intl.DateTimeFormat): Message[][] {
  const { found, events, listed, unlisted } = facts
  const total =
    found > 0
      ? plural(found, { one: '# threat was found.', other: '# threats were found.' })
      : events > 0
        ? msg('No new threat was found in the records that arrived.')
        : msg('Without records, nothing could be found.')
  const paragraphs = [
    [total],
    ...listed.map((one) => describeThreat(one, dates.format(new Date(one.last_contact_at)))),
  ]
  if (unlisted > 0) {
    paragraphs.push([
      plural(unlisted, { one: '# more is in the portal.', other: '# more are in the portal.' }),
    ])
  }
  return paragraphs
}

function whatWasDone({ handled: { closed, muted, commented } }: ReportFacts): Message[][] {
  const done = [
    closed > 0 && plural(closed, { one: '# threat was closed.', other: '# threats were closed.' }),
    muted > 0 &&
      plural(muted, {
        one: '# threat was looked at and set aside.',
        other: '# threats were looked at and set aside.',
      }),
    commented > 0 &&
      plural(commented, {
        one: 'Notes were added to # threat.',
        other: 'Notes were added to # threats.',
      }),
  ].filter((line) => line !== false)
  return [done.length > 0 ? done : [msg('No work on threats was recorded in this period.')]]
}

/** What went unchecked although it should have been. */
function lapsesOf({ emptyDays, events, isPartlyRemoved, coverage }: ReportFacts): Message[] {
  const lapses = coverage.gaps.map(describeGap)
  if (isPartlyRemoved) lapses.unshift(msg('Some records of this period are too old to be kept.'))
  if (events > 0 && emptyDays > 0) {
    lapses.unshift(
      plural(emptyDays, {
        one: 'There are no records for # day of this period.',
        other: 'There are no records for # days of this period.',
      }),
    )
  }
  return lapses
}

function whatIsNotCovered(facts: ReportFacts): Message[][] {
  const { events, sources, coverage } = facts
  const lines = lapsesOf(facts)
  if (events === 0) lines.unshift(msg('The whole period went unwatched.'))
  if (coverage.gaps.length > 0) {
    lines.push(
      msg(
        'A collector sends us your records. A feed is a list of known threats, and an indicator is one entry in it.',
      ),
    )
  }
  if (events > 0 && sources.every((source) => source.startsWith('dns'))) {
    lines.push(msg('Only name look-ups were seen. A connection made without one would be missed.'))
  }
  lines.push(
    msg(
      'Machines that are away from the watched networks are not seen, and neither are the files and programs on any machine.',
    ),
  )
  return lines.map((line) => [line])
}

function verdictOf(facts: ReportFacts): Pick<Report, 'verdict' | 'tone'> {
  if (facts.open > 0) {
    const verdict = plural(facts.open, {
      one: '# threat needs attention.',
      other: '# threats need attention.',
    })
    return { verdict, tone: 'bad' }
  }
  if (facts.events === 0) {
    const verdict = msg('Nothing was watched, so we cannot say whether your machines are safe.')
    return { verdict, tone: 'warning' }
  }
  if (lapsesOf(facts).length > 0) {
    const verdict = msg('No threat is waiting for attention, but not everything was checked.')
    return { verdict, tone: 'warning' }
  }
  const verdict =
    facts.found > 0
      ? msg('Threats were found, and none is waiting for attention.')
      : msg('No threats were found in what was watched.')
  return { verdict, tone: 'good' }
}

export function wordReport(facts: ReportFacts, language: string): Report {
  const { company, period, madeAt } = facts
  const zone = company.time_zone
  const dates = new Intl.DateTimeFormat(language, { dateStyle: 'long', timeZone: zone })
  const names = { company: company.name, period: dates.formatRange(period.from, period.to - 1) }
  return {
    title:
      period.to <= madeAt.getTime()
        ? msg('Security report for {company}, {period}', names)
        : msg('Security report for {company}, {period} (so far)', names),
    ...verdictOf(facts),
    sections: [
      { heading: msg('What was watched'), paragraphs: whatWasWatched(facts) },
      { heading: msg('What was found'), paragraphs: whatWasFound(facts, dates) },
      { heading: msg('What was done'), paragraphs: whatWasDone(facts) },
      { heading: msg('What is not covered'), paragraphs: whatIsNotCovered(facts) },
    ],
    note: msg('Written on {date}, and threats are shown as they stood then. Time zone: {zone}.', {
      date: dates.format(madeAt),
      zone,
    }),
  }
}
