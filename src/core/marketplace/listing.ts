import { createLoader, type Loader } from '../loader/loader.ts'
import type { Session } from '../session/types.ts'
import { getListing } from '../wire/marketplace.ts'

export function createListing(session: Session): Loader<{ listing_url: string | null }> {
  return createLoader(session, { anonymous: true, load: ({ call }) => call(getListing) })
}
