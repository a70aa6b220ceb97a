import {
  createUpload,
  deleteUpload,
  getUpload,
  listUploads,
  MAX_UPLOAD_BYTES,
  previewUploadErasure,
  sendUpload,
  type ColumnQuestion,
  type Upload,
  type UploadKind,
} from '../../../../src/contract/api/uploads.ts'
import { msg, type Message } from '../../../../src/contract/i18n/message.ts'
import { translateQuoting } from '../../incidents/read/withhold.ts'
import { checkMayChangeLists } from '../../intel/indicators/sharing.ts'
import type { Call } from '../../platform/http/call.ts'
import { pagedReply } from '../../platform/http/paging.ts'
import { createQuota, type Quota } from '../../platform/http/quota.ts'
import { checkFields, forbidden, Refusal } from '../../platform/http/refusal.ts'
import { meets } from '../../tenancy/access/levels.ts'
import { route, type Route, type SignedIn } from '../../tenancy/access/route.ts'
import { timeZoneProblem } from '../../tenancy/companies/time-zone.ts'
import { chooseSite } from '../../traffic/machines/sites.ts'
import { describeUpload, describeUploads } from './describe.ts'
import { addUpload, findUpload, markStarted, readUploadPage } from './records.ts'
import { previewRemoval } from './removal/preview.ts'
import { removeUpload } from './removal/remove.ts'
import { receiveUpload } from './store/receive.ts'

/** Each upload in progress has its whole file on this process's disk. */
function uploadQuota(): Quota {
  const [all, each] = [50, 10]
  return createQuota({
    all: {
      most: all,
      reason: msg('The server is at its limit of {max} uploads at a time', { max: all }),
    },
    each: { most: each, reason: msg('A company can send {max} uploads at a time', { max: each }) },
  })
}

function sizeProblem(kind: UploadKind, size: number): Message | undefined {
  if (size === 0) return msg('The file is empty')
  if (size <= MAX_UPLOAD_BYTES[kind]) return undefined
  return msg('The file is too large (maximum is {limit} MiB). Compress it with gzip, or split it', {
    limit: MAX_UPLOAD_BYTES[kind] / 2 ** 20,
  })
}

/** A list changes what is blocked for everyone. */
async function checkMayUpload(call: SignedIn, kind: UploadKind): Promise<void> {
  if (kind !== 'indicators') return
  if (!meets('admin', call.caller, call.company)) throw forbidden()
  await checkMayChangeLists(call)
}

const create = route(createUpload, { access: 'user', status: 201 }, async (call) => {
  const { db, services, company } = call
  const { size, kind, time_zone = company.time_zone, threat_type = 'Malware' } = call.body.upload
  const { date_order, columns, confirm_columns, modified_at } = call.body.upload
  const name = call.body.upload.name.trim()
  await checkMayUpload(call, kind)
  checkFields({
    name: name === '' ? msg('The file needs a name') : undefined,
    size: sizeProblem(kind, size),
    time_zone: timeZoneProblem(time_zone),
  })
  await services.disk.checkRoom(size)
  const modified = modified_at ? new Date(modified_at) : null
  const reading = { time_zone, date_order, columns, confirm_columns, threat_type }
  const site_id = kind === 'log' ? await chooseSite(db, call.body.upload.site_id) : null
  const fields = { name, kind, size, site_id, modified_at: modified, ...reading }
  const upload = await addUpload(db, fields, services.clock.now())
  services.live.publish(company.id, ['uploads'])
  return describeUpload(db, upload, await translateQuoting(call))
})

async function receiveContent(
  call: Call<':uuid'> & SignedIn,
): Promise<Upload & { column_question?: ColumnQuestion }> {
  const { db, services } = call
  const { id, kind } = await findUpload(db, call.params.uuid)
  await checkMayUpload(call, kind)
  const upload = await markStarted(db, id, services.clock.now())
  if (!upload) {
    throw new Refusal(409, 'upload_closed', msg('This upload takes no more data. Start a new one'))
  }
  try {
    const column_question = await receiveUpload(call, upload, call.file)
    const ended = await findUpload(db, id)
    return { ...(await describeUpload(db, ended, await translateQuoting(call))), column_question }
  } finally {
    // Unread bytes would otherwise hold the connection up.
    if (!call.file.readableEnded) call.reply.header('connection', 'close')
  }
}

const send = route(sendUpload, { access: 'user' }, (call) => {
  const release = call.services.use(uploadQuota)(call.company.id)
  return receiveContent(call).finally(release)
})

const show = route(getUpload, { access: 'user' }, async (call) =>
  describeUpload(
    call.db,
    await findUpload(call.db, call.params.uuid),
    await translateQuoting(call),
  ),
)

const list = route(listUploads, { access: 'user' }, async (call) => {
  const [{ count }, rows] = await readUploadPage(call.db, call.query)
  const uploads = await describeUploads(call.db, rows, await translateQuoting(call))
  return pagedReply(call.query, count, uploads)
})

const preview = route(previewUploadErasure, { access: 'admin' }, async ({ db, params }) =>
  previewRemoval(db, await findUpload(db, params.uuid)),
)

const remove = route(deleteUpload, { access: 'admin' }, async (call) => {
  const upload = await findUpload(call.db, call.params.uuid)
  await checkMayUpload(call, upload.kind)
  return removeUpload(call, upload)
})

export const uploadRoutes: Route[] = [create, send, show, list, preview, remove]
