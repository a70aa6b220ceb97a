import { sql } from 'kysely'
import { builtInReference } from '../../parsing/reference/built-in.ts'
import { referenceFrom } from '../../parsing/reference/from-lists.ts'
import { readLists } from '../../parsing/reference/lists.ts'
import type { Reference } from '../../parsing/reference/reference.ts'
import { prepared } from '../../platform/database/prepared.ts'
import { hashSecret } from '../../platform/secrets/sealing.ts'
import type { Services } from '../../platform/services/services.ts'
import { referenceSettings } from './settings.ts'

export interface VersionedReference {
  reference: Reference
  /** Changes when the lists do. */
  version: string
}

interface Loaded {
  folder?: Promise<VersionedReference>
  fetched?: { version: string; reference: Promise<Reference> }
}

const loadedReference = (): Loaded => ({})

async function readFolder(folder: string): Promise<VersionedReference> {
  const lists = await readLists(folder)
  return { reference: referenceFrom(lists), version: hashSecret(JSON.stringify([...lists])) }
}

async function readFetched({ db }: Services): Promise<Reference> {
  const rows = await db.selectFrom('reference_lists').select(['name', 'entries']).execute()
  return referenceFrom(new Map(rows.map(({ name, entries }) => [name, entries])))
}

export const FETCHED_VERSION = sql<string | null>`(
  select md5(string_agg(digest, '' order by name)) from reference_lists
)`

async function readVersion({ db }: Services): Promise<string | null> {
  const [row] = await prepared(
    db,
    sql<{ version: string | null }>`select ${FETCHED_VERSION} as version`,
  )
  return row?.version ?? null
}

/**
 * The operator's folder, or else the fetched lists. Call it outside a transaction, with
 * FETCHED_VERSION if that has just been read.
 */
export async function versionedReference(
  services: Services,
  known?: string | null,
): Promise<VersionedReference> {
  const loaded = services.use(loadedReference)
  const { folder } = services.settings.read(referenceSettings)
  if (folder) return (loaded.folder ??= readFolder(folder))

  const version = known === undefined ? await readVersion(services) : known
  if (version === null) return { reference: builtInReference(), version: 'built-in' }
  if (loaded.fetched?.version !== version) {
    const reference = readFetched(services).catch((error: unknown) => {
      loaded.fetched = undefined
      throw error
    })
    loaded.fetched = { version, reference }
  }
  return { reference: await loaded.fetched.reference, version }
}

export async function currentReference(services: Services): Promise<Reference> {
  return (await versionedReference(services)).reference
}
