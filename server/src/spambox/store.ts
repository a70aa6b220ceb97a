import type { Database } from '../database/tables.ts'
import { FINDING_TOPICS, recordFindings } from '../incidents/record.ts'
import { withMatcher } from '../ingest/with-matcher.ts'
import type { Matcher } from '../intel/indicator.ts'
import type { Services } from '../services.ts'
import { matchFinding } from './findings.ts'
import { MAX_MATCHES } from './limits.ts'
import type { Mail } from './read-mail.ts'
import type { MailRow, MatchRow } from './tables.ts'
import { tieEndpoints } from './ties.ts'

/** One for each role, host and indicator, however many links lead there. */
async function addMatches(
  db: Database,
  matcher: Matcher,
  row: MailRow,
  mail: Mail,
): Promise<MatchRow[]> {
  const { company_id, id: mail_id } = row
  const found = mail.traces.flatMap((trace) => {
    const url = trace.role === 'link' ? trace.value : undefined
    const match = matcher.match({ destination: trace.host, url })
    if (!match) return []
    const { indicator, kind, test, threat: threat_type, source } = match
    const list = { source: source.name, source_id: source.id }
    return [{ ...trace, ...list, company_id, mail_id, indicator, kind, test, threat_type }]
  })
  if (found.length === 0) return []

  const keyOf = ({ role, host, indicator }: Omit<MatchRow, 'id'>): string =>
    `${role} ${host} ${indicator}`
  const stored = await db
    .selectFrom('spambox_matches')
    .selectAll()
    .where('company_id', '=', company_id)
    .where('mail_id', '=', mail_id)
    .execute()
  const known = new Set(stored.map(keyOf))
  const fresh = found.filter((match) => !known.has(keyOf(match)) && known.add(keyOf(match)))
  const kept = fresh.slice(0, MAX_MATCHES - stored.length)
  if (kept.length < fresh.length) {
    await db
      .updateTable('spambox_mails')
      .set({ partial: true })
      .where('company_id', '=', company_id)
      .where('id', '=', mail_id)
      .execute()
  }
  return kept.length === 0
    ? []
    : db.insertInto('spambox_matches').values(kept).returningAll().execute()
}

/** When it resolves, the mail is committed. One that comes again adds only what is new. */
export async function storeMail(
  services: Services,
  companyId: number,
  mail: Mail,
  via: MailRow['via'],
): Promise<{ duplicate: boolean; matches: number }> {
  const { fingerprint, subject, sender, partial } = mail
  const outcome = await withMatcher(services, companyId, async (db, { withoutSample: matcher }) => {
    const earlier = await db
      .selectFrom('spambox_mails')
      .selectAll()
      .where('company_id', '=', companyId)
      .where('fingerprint', '=', fingerprint)
      .executeTakeFirst()
    const row =
      earlier ??
      (await db
        .insertInto('spambox_mails')
        .values({
          company_id: companyId,
          fingerprint,
          subject,
          sender,
          partial,
          via,
          delivered_at: new Date(mail.deliveredAt),
          since: new Date(mail.since),
          received_at: services.clock.now(),
          links: mail.traces.filter(({ role }) => role === 'link').length,
        })
        .returningAll()
        .executeTakeFirstOrThrow())
    const matches = await addMatches(db, matcher, row, mail)
    await recordFindings(
      db,
      services,
      companyId,
      matches.map((match) => matchFinding(row, match)),
    )
    if (matches.length > 0) await tieEndpoints(db, services, matcher, companyId, [row])
    return { duplicate: earlier !== undefined, matches: matches.length }
  })
  services.live.publish(
    companyId,
    outcome.matches > 0 ? ['spambox', ...FINDING_TOPICS] : ['spambox'],
  )
  return outcome
}
