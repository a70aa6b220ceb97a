import { sql } from 'kysely'
import { msg } from '../../../src/core/i18n/message.ts'
import { UnreadableFile } from '../formats/unreadable-file.ts'
import type { Services } from '../services.ts'
import { integerSetting, settingGroup } from '../settings/setting.ts'

export const intelSettings = settingGroup({
  indicators: integerSetting('SONDE_MAX_INDICATORS', 10_000_000, 1000, 1_000_000_000),
})

/**
 * Refuses to let a source grow to `size` if its company's lists would then hold too many, as each
 * stays in memory. Public feeds are held once for everybody, and count for no company.
 */
export async function checkRoomFor(
  { db, settings }: Pick<Services, 'db' | 'settings'>,
  sourceId: string,
  size: number,
): Promise<void> {
  const max = settings.read(intelSettings).indicators
  const { rows } = await sql<{ others: number }>`
    select (
      select coalesce(sum(size), 0) from indicator_sources
      where company_id = growing.company_id and id <> growing.id
    ) as others
    from indicator_sources as growing
    where id = ${sourceId} and company_id is not null and size < ${size}
  `.execute(db)
  if (!rows.some(({ others }) => others + size > max)) return
  throw new UnreadableFile(
    msg('A company’s lists and feeds can hold at most {max} indicators. Remove one first.', {
      max,
    }),
  )
}
