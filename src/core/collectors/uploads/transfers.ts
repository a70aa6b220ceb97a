import { atom, computed, type ReadableAtom } from 'nanostores'
import { toApiError, type ApiError } from '../../runtime/client/error.ts'
import type { DateOrder } from '../../../contract/rules/date-order.ts'
import type { ColumnMapping } from '../../../contract/rules/log-columns.ts'
import type { ContactType } from '../../../contract/rules/threats.ts'
import type { Session } from '../../runtime/session/types.ts'
import {
  createUpload,
  deleteUpload,
  MAX_UPLOAD_BYTES,
  sendUpload,
  type ColumnQuestion,
  type Upload,
  type UploadKind,
} from '../../../contract/api/uploads.ts'
import { checkFileSize } from '../../runtime/forms/file-size.ts'

export type NamedFile = Blob & { name: string; lastModified?: number }

export interface UploadOptions {
  kind: UploadKind
  /** For indicators that name no type. */
  threatType?: ContactType
  /** For a log whose times name no zone. The company's by default. */
  timeZone?: string
  dateOrder?: DateOrder
  /** For a log. The company's first site by default. */
  siteId?: string
  /** The meanings of a table's columns, by name. */
  columns?: ColumnMapping
  /** A table that can be read two ways stops at `asking`, with a `question`. */
  confirmColumns?: boolean
}

type State =
  | { status: 'waiting' }
  | { status: 'sending' }
  | { status: 'finished'; upload: Upload }
  | {
      status: 'asking'
      upload: Upload
      file: NamedFile
      options: UploadOptions
      question?: ColumnQuestion
    }
  | { status: 'refused'; error: ApiError }

/** `id` is the upload's, once the server has one. */
export type Transfer = State & { key: number; owner: string; name: string; id?: string }

interface Transfers {
  $list: ReadableAtom<Transfer[]>
  send(file: NamedFile, options: UploadOptions): Promise<void>
  chooseDateOrder: (transfer: Transfer, order: DateOrder) => Promise<void>
  chooseColumns: (transfer: Transfer, columns: ColumnMapping) => Promise<void>
  forget(id: string): void
}

const isUnderWay = ({ status }: Transfer): boolean => status === 'waiting' || status === 'sending'
const isDone = (transfer: Transfer): boolean =>
  transfer.status === 'finished' && transfer.upload.status === 'done'

/** Sends files one after another. A failure stays in view until more are chosen after the last. */
export function createTransfers(session: Session, onEnded: () => void): Transfers {
  const $all = atom<Transfer[]>([])
  const $owner = computed(
    [session.$user, session.$company],
    (user, company) => `${user?.uid} ${company?.uuid}`,
  )
  const $list = computed([$all, $owner], (all, owner) => all.filter((one) => one.owner === owner))
  let queue = Promise.resolve()
  let keys = 0

  function drop(isDropped: (transfer: Transfer) => boolean): void {
    $all.set($all.get().filter((transfer) => !isDropped(transfer)))
  }

  function send(file: NamedFile, options: UploadOptions): Promise<void> {
    const { name, size, lastModified } = file
    const { kind, threatType, timeZone, dateOrder, siteId, columns, confirmColumns } = options
    const owner = $owner.get()
    const uid = session.$user.get()?.uid
    const companyId = session.$company.get()?.id
    const base = { key: keys++, owner, name }
    const record = (state: State, id?: string): void =>
      $all.set($all.get().map((one) => (one.key === base.key ? { ...base, ...state, id } : one)))

    async function transfer(): Promise<void> {
      if (session.$user.get()?.uid !== uid) return drop(({ key }) => key === base.key)
      // Its row in the list says the same.
      drop((one) => one.owner === owner && isDone(one))
      record({ status: 'sending' })
      try {
        checkFileSize(size, MAX_UPLOAD_BYTES[kind], session.$language.get())
        const reading = {
          threat_type: threatType,
          time_zone: timeZone,
          date_order: dateOrder,
          columns,
          confirm_columns: confirmColumns,
        }
        const modified_at = lastModified ? new Date(lastModified).toISOString() : undefined
        const body = { upload: { name, size, kind, modified_at, site_id: siteId, ...reading } }
        const { id } = await session.call(createUpload, { params: { companyId }, body })
        record({ status: 'sending' }, id)
        const params = { uuid: id, companyId }
        const { column_question: question, ...upload } = await session.call(sendUpload, {
          params,
          body: file,
        })
        if (upload.needs_date_order || question) {
          record({ status: 'asking', upload, file, options, question }, id)
        } else record({ status: 'finished', upload }, id)
      } catch (error) {
        record({ status: 'refused', error: toApiError(error) })
      }
      onEnded()
    }

    if (!$list.get().some(isUnderWay)) drop((one) => one.owner === owner && one.status !== 'asking')
    drop((one) => one.owner === owner && one.status === 'asking' && one.name === name)
    $all.set([...$all.get(), { ...base, status: 'waiting' }])
    return (queue = queue.then(transfer))
  }

  return {
    $list,
    send,
    async chooseDateOrder(transfer, dateOrder) {
      if (transfer.status !== 'asking' || !$list.get().includes(transfer)) return
      await send(transfer.file, { ...transfer.options, dateOrder })
    },
    async chooseColumns(transfer, chosen) {
      if (transfer.status !== 'asking' || !$list.get().includes(transfer)) return
      const { file, options } = transfer
      await send(file, { ...options, columns: { ...options.columns, ...chosen } })
      // The attempt that asked is listed as failed. If this fails too, it can be deleted by hand.
      await session.call(deleteUpload, { params: { uuid: transfer.upload.id } }).catch(() => {})
      onEnded()
    },
    forget: (id) => drop((transfer) => transfer.id === id),
  }
}
