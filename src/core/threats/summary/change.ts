import { msg, type Message } from '../../../contract/i18n/message.ts'
import { formatNumber, formatPercentage, MAX_PERCENTAGE } from '../../format/number-formats.ts'
import type { SummaryTotals } from '../../../contract/api/summary.ts'

export function describeChange(
  totals: SummaryTotals,
  previous: SummaryTotals,
  key: keyof SummaryTotals,
  language: string,
): Message {
  const [now, before] = [totals[key], previous[key]]
  if (previous.events === 0) return msg('No data in the period before')
  if (now === before) return msg('Same as the period before')
  if (before === 0) return msg('None in the period before')
  const change = (Math.abs(now - before) / before) * 100
  if (change > MAX_PERCENTAGE) {
    return msg('Up from {count} in the period before', { count: formatNumber(before, language) })
  }
  const percent = formatPercentage(change, language)
  return now > before
    ? msg('Up {percent} from the period before', { percent })
    : msg('Down {percent} from the period before', { percent })
}
