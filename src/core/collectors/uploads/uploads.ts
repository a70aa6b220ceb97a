import type { ReadableAtom } from 'nanostores'
import { createFilter } from '../../threats/dashboard/filter.ts'
import { writeFilter } from '../../threats/incidents/filter.ts'
import { createLoader, type Loader } from '../../runtime/loader/loader.ts'
import { createPagedList, type PagedList } from '../../runtime/loader/paged-list.ts'
import type { DateOrder } from '../../../contract/rules/date-order.ts'
import type { ColumnMapping } from '../../../contract/rules/log-columns.ts'
import { DAY } from '../../../contract/rules/wall-clock.ts'
import { MAX_PERIOD_DAYS, periodCovering } from '../../format/periods.ts'
import type { Session } from '../../runtime/session/types.ts'
import {
  deleteUpload,
  listUploads,
  previewUploadErasure,
  type Upload,
  type UploadErasure,
} from '../../../contract/api/uploads.ts'
import { createSettingsForm, type SettingsForm } from '../../runtime/forms/settings-form.ts'
import { SITE_RULES, type SiteField } from '../sites/choice.ts'
import { moveToChosenSite } from '../sites/sites.ts'
import { createTransfers, type NamedFile, type Transfer, type UploadOptions } from './transfers.ts'

export interface Uploads {
  list: PagedList<Upload>
  /** The files lately chosen on this page for the current company, in the order of sending. */
  $transfers: ReadableAtom<Transfer[]>
  /** Sends the file after those chosen before it. Never rejects: the outcome is in `$transfers`. */
  send(file: NamedFile, options: UploadOptions): Promise<void>
  /** Answers a transfer that is `asking`, by sending its file again. */
  chooseDateOrder(transfer: Transfer, order: DateOrder): Promise<void>
  /** Answers a transfer's `question`, by sending its file again. */
  chooseColumns(transfer: Transfer, columns: ColumnMapping): Promise<void>
  /** Sets aside a transfer that is `asking`. Nothing of its file is stored. */
  dismiss(transfer: Transfer): void
  /** Rejects with an `ApiError`. */
  remove(id: string): Promise<void>
  /** Moves a log to another site. */
  createMoveForm(upload: Upload): SettingsForm<SiteField>
  /** Points the session's panels at the days that a log covers. */
  showPeriodOf(upload: Upload): void
}

const PAGE_SIZE = 5

/** From 0 to 1. The bytes are received first and then read. */
export function progressOf({ size, bytes_received, bytes_read }: Upload): number {
  return size > 0 ? (bytes_received + bytes_read) / (2 * size) : 0
}

/** The portal path of an upload's incident, or of those of its period, however long ago that was. */
export function incidentsPathOf({ result }: Upload): string | undefined {
  if (result?.incident_id) return `/incidents/${result.incident_id}`
  if (!result?.incidents || !result.first_event_at || !result.last_event_at) return undefined
  const to = new Date(Date.parse(result.last_event_at) + 1).toISOString()
  return `/incidents?${writeFilter({ from: result.first_event_at, to })}`
}

export function outlastsTimeline({ result }: Upload): boolean {
  if (!result?.first_event_at || !result.last_event_at) return false
  return (
    Date.parse(result.last_event_at) - Date.parse(result.first_event_at) >= MAX_PERIOD_DAYS * DAY
  )
}

export function createErasurePreview(session: Session, id: string): Loader<UploadErasure> {
  return createLoader(session, {
    load: ({ call }) => call(previewUploadErasure, { params: { uuid: id } }),
  })
}

/** Get it with `session.shared`, so that a transfer outlives the panel that began it. */
export function createUploads(session: Session): Uploads {
  const list = createPagedList(session, {
    pageSize: PAGE_SIZE,
    topics: ['uploads', 'incidents'],
    load: ({ call }, query) => call(listUploads, { query }),
  })
  const transfers = createTransfers(session, () => list.reload())

  return {
    list,
    $transfers: transfers.$list,
    send(file, options) {
      list.setPage(1)
      return transfers.send(file, options)
    },
    chooseDateOrder: transfers.chooseDateOrder,
    chooseColumns: transfers.chooseColumns,
    dismiss({ id, status }) {
      if (id && status === 'asking') transfers.forget(id)
    },
    async remove(id) {
      await session.call(deleteUpload, { params: { uuid: id } })
      transfers.forget(id)
      list.reload()
    },
    createMoveForm: ({ id }) =>
      createSettingsForm<SiteField>(session, {
        rules: SITE_RULES,
        async save(site, edits) {
          if (edits.site_id) await moveToChosenSite(session, { id }, site)
          list.reload()
        },
      }),
    showPeriodOf({ result }) {
      if (!result?.first_event_at || !result.last_event_at) return
      const { $period, $labels, $timeZone } = session.shared(createFilter)
      const [first, last] = [Date.parse(result.first_event_at), Date.parse(result.last_event_at)]
      $labels.set([])
      $period.set(periodCovering(first, last, $timeZone.get()))
    },
  }
}
