import { atom, computed, type ReadableAtom } from 'nanostores'
import { toApiError, type ApiError } from '../api/error.ts'
import { createFilter } from '../dashboard/filter.ts'
import { createPagedList, type PagedList } from '../loader/paged-list.ts'
import type { DateOrder } from '../rules/date-order.ts'
import { periodCovering } from '../rules/periods.ts'
import type { ContactType } from '../rules/threats.ts'
import type { Session } from '../session/types.ts'
import {
  createUpload,
  deleteUpload,
  listUploads,
  MAX_UPLOAD_BYTES,
  sendUpload,
  type Upload,
  type UploadKind,
} from '../wire/uploads.ts'
import { checkFileSize } from './file-size.ts'

type NamedFile = Blob & { name: string }

export type Transfer =
  | { status: 'sending'; name: string; id?: string }
  | { status: 'finished'; name: string; id: string; upload: Upload }
  | {
      status: 'asking'
      name: string
      id: string
      upload: Upload
      file: NamedFile
      options: UploadOptions
    }
  | { status: 'refused'; name: string; id?: string; error: ApiError }

interface UploadOptions {
  kind: UploadKind
  /** For indicators that name no type. */
  threatType?: ContactType
  /** For a log whose times name no zone. The company's by default. */
  timeZone?: string
  dateOrder?: DateOrder
}

export interface Uploads {
  list: PagedList<Upload>
  /** The latest file sent from this page for the current company. */
  $transfer: ReadableAtom<Transfer | undefined>
  /** Never rejects: the outcome is in `$transfer`. */
  send(file: NamedFile, options: UploadOptions): Promise<void>
  /** Answers a transfer that is `asking`, by sending its file again. */
  chooseDateOrder(order: DateOrder): Promise<void>
  /** Rejects with an `ApiError`. */
  remove(id: string): Promise<void>
  /** Points the session's panels at the days that a log covers. */
  showPeriodOf(upload: Upload): void
}

const PAGE_SIZE = 5

/** From 0 to 1. The bytes are received first and then read. */
export function progressOf({ size, bytes_received, bytes_read }: Upload): number {
  return size > 0 ? (bytes_received + bytes_read) / (2 * size) : 0
}

/** Get it with `session.shared`, so that a transfer outlives the panel that began it. */
export function createUploads(session: Session): Uploads {
  const $transfers = atom<Record<string, Transfer | undefined>>({})
  const $owner = computed(
    [session.$user, session.$company],
    (user, company) => `${user?.uid} ${company?.uuid}`,
  )
  const $transfer = computed([$transfers, $owner], (transfers, owner) => transfers[owner])
  const list = createPagedList(session, {
    pageSize: PAGE_SIZE,
    topics: ['uploads'],
    load: ({ call }, query) => call(listUploads, { query }),
  })

  function record(owner: string, transfer: Transfer | undefined): void {
    $transfers.set({ ...$transfers.get(), [owner]: transfer })
  }

  const uploads: Uploads = {
    list,
    $transfer,
    async send(file, options) {
      if ($transfer.get()?.status === 'sending') return
      const { name, size } = file
      const { kind, threatType, timeZone, dateOrder } = options
      const owner = $owner.get()
      const companyId = session.$company.get()?.id
      record(owner, { status: 'sending', name })
      list.setPage(1)
      try {
        checkFileSize(size, MAX_UPLOAD_BYTES[kind], session.$language.get())
        const reading = { threat_type: threatType, time_zone: timeZone, date_order: dateOrder }
        const body = { upload: { name, size, kind, ...reading } }
        const { id } = await session.call(createUpload, { body })
        record(owner, { status: 'sending', name, id })
        const upload = await session.call(sendUpload, {
          params: { uuid: id, companyId },
          body: file,
        })
        const sent = { name, id, upload }
        if (upload.needs_date_order) record(owner, { status: 'asking', ...sent, file, options })
        else record(owner, { status: 'finished', ...sent })
      } catch (error) {
        record(owner, { status: 'refused', name, error: toApiError(error) })
      }
      list.reload()
    },
    async chooseDateOrder(dateOrder) {
      const transfer = $transfer.get()
      if (transfer?.status !== 'asking') return
      await uploads.send(transfer.file, { ...transfer.options, dateOrder })
    },
    async remove(id) {
      await session.call(deleteUpload, { params: { uuid: id } })
      if ($transfer.get()?.id === id) record($owner.get(), undefined)
      list.reload()
    },
    showPeriodOf({ result }) {
      if (!result?.first_event_at || !result.last_event_at) return
      const { $period, $timeZone } = session.shared(createFilter)
      const [first, last] = [Date.parse(result.first_event_at), Date.parse(result.last_event_at)]
      $period.set(periodCovering(first, last, $timeZone.get()))
    },
  }
  return uploads
}
