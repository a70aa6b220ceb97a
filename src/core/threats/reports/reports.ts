import {
  downloadReport,
  exportUsage,
  listReportPeriods,
  sendReport,
  type ReportPeriod,
} from '../../../contract/api/reports.ts'
import { matchLanguage } from '../../../contract/i18n/languages.ts'
import { createLoader, type Loader } from '../../runtime/loader/loader.ts'
import type { Session } from '../../runtime/session/types.ts'

export interface TextFile {
  name: string
  type: string
  text: string
}

/** Each action rejects with an `ApiError`. */
export interface Reports extends Loader<ReportPeriod[]> {
  download(period: ReportPeriod, language: string): Promise<TextFile>
  /** Gives the number of recipients. */
  send(period: ReportPeriod): Promise<number>
}

export function createReports(session: Session): Reports {
  const loader = createLoader(session, {
    topics: ['company', 'uploads'],
    load: async ({ call }) => (await call(listReportPeriods)).periods,
  })
  return {
    ...loader,
    async download({ frequency, first_day: day }, language) {
      const query = { frequency, day, language: matchLanguage(language) }
      let text = ''
      await session.call(downloadReport, { query, onResponse: ({ body }) => (text = String(body)) })
      return { name: `report-${frequency}-${day}.html`, type: 'text/html', text }
    },
    async send({ frequency, first_day: day }) {
      return (await session.call(sendReport, { body: { frequency, day } })).recipients
    },
  }
}

/** This month and the twelve before it, as YYYY-MM in UTC. */
export function usageMonths(now: Date): string[] {
  return Array.from({ length: 13 }, (_, back) =>
    new Date(Date.UTC(now.getUTCFullYear(), now.getUTCMonth() - back)).toISOString().slice(0, 7),
  )
}

export async function downloadUsage(session: Session, month: string): Promise<TextFile> {
  let text = ''
  await session.call(exportUsage, {
    query: { month },
    onResponse: ({ body }) => (text = String(body)),
  })
  // Reading it as text dropped the mark by which a spreadsheet knows UTF-8.
  return { name: `usage-${month}.csv`, type: 'text/csv', text: `\uFEFF${text}` }
}
