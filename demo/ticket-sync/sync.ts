// Keeps a ticket system in step with Sonde. Here each ticket is a JSON file: for a real system,
// replace `tickets.ts`.
import type { Ticket, Tickets } from './tickets.ts'

type CallSonde = <Reply>(method: string, path: string, body?: object) => Promise<Reply | undefined>

interface Change {
  cursor: string
  change: string
  actor: string | null
  own: boolean
  text: string | null
  company: { uuid: string; name: string }
  incident_id: string
  incident: { adversary: string; severity: string; state: string; assignee: string | null } | null
}

interface Feed {
  changes: Change[]
  cursor: string
  has_more: boolean
}

/** Gives nothing for an incident that has gone, or whose company is no longer a customer. */
export function sondeApi(sondeUrl: string, key: string): CallSonde {
  return async (method, path, body) => {
    const response = await fetch(`${sondeUrl}/api/v1${path}`, {
      method,
      headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(60_000),
    })
    const reply = await response.json()
    if (response.ok) return reply
    if (['not_found', 'forbidden'].includes(reply.code)) return undefined
    throw new Error(`Sonde answered ${response.status}: ${reply.error}`)
  }
}

/** Sends what people changed in the tickets. */
async function push(sonde: CallSonde, tickets: Tickets): Promise<void> {
  for (const ticket of await tickets.all()) {
    const { id, company, status, assignee, known } = ticket
    const edits = {
      ...(status !== known.status && { state: status }),
      ...(assignee !== known.assignee && { assignee }),
    }
    if (Object.keys(edits).length > 0) {
      await sonde('PATCH', '/incidents', { ids: [id], ...edits })
      ticket.known = { status, assignee }
      await tickets.save(ticket)
    }
    for (const note of ticket.notes.filter(({ synced }) => !synced)) {
      await sonde('POST', `/companies/${company}/incidents/${id}/comments`, { text: note.text })
      note.synced = 'sent'
      await tickets.save(ticket)
    }
  }
}

/** Applying a change twice gives the same ticket, so a crash before the cursor is saved is safe. */
function apply(ticket: Ticket | undefined, entry: Change): Ticket | undefined {
  const { incident, company, text, cursor } = entry
  const status = incident?.state === 'open' ? 'open' : 'closed'
  if (!ticket && status === 'closed') return undefined
  const title = incident
    ? `${company.name}: ${incident.adversary} (${incident.severity})`
    : ticket?.title
  const known = { status, assignee: incident?.assignee ?? null } as const
  const notes = ticket?.notes ?? []
  const isNews = entry.change === 'commented' && !entry.own
  if (isNews && !notes.some(({ synced }) => synced === cursor)) {
    notes.push({ text: `${entry.actor}: ${text}`, synced: cursor })
  }
  return { id: entry.incident_id, company: company.uuid, title, ...known, notes, known }
}

/** Fetches what changed in Sonde since the saved cursor, however long ago that was. */
async function pull(sonde: CallSonde, tickets: Tickets): Promise<void> {
  for (;;) {
    const feed = await sonde<Feed>('GET', `/incident_changes?cursor=${await tickets.cursor()}`)
    if (!feed) throw new Error('This is not the address of a Sonde')
    for (const change of feed.changes) {
      const ticket = apply(await tickets.find(change.incident_id), change)
      if (ticket) await tickets.save(ticket)
    }
    await tickets.saveCursor(feed.cursor)
    if (!feed.has_more) return
  }
}

export async function sync(sonde: CallSonde, tickets: Tickets): Promise<void> {
  await push(sonde, tickets)
  await pull(sonde, tickets)
}
