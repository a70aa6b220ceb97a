import { createLoader, type Loader } from '../loader/loader.ts'
import type { Session } from '../session/types.ts'
import { getGeolocation, type Geolocation } from '../wire/geolocation.ts'

/** Where the server sees this browser. Get it through `session.shared`, so that it loads once. */
export function createGeolocation(session: Session): Loader<Geolocation> {
  return createLoader(session, { anonymous: true, load: ({ call }) => call(getGeolocation) })
}
