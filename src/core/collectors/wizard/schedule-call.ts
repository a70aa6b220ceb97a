import { atom, onMount, type ReadableAtom } from 'nanostores'
import { createProviderStore } from '../../runtime/loader/provider.ts'
import { createGeolocation } from '../../runtime/loader/geolocation.ts'
import { isVisiting } from '../../runtime/forms/permissions.ts'
import type { Session } from '../../runtime/session/types.ts'

/**
 * The provider's booking page with the visitor filled in, or undefined when there is none. The
 * visitor's location is asked for only if the company has no country.
 */
export function createScheduleCallLink(session: Session): ReadableAtom<string | undefined> {
  const $link = atom<string | undefined>()
  const $provider = session.shared(createProviderStore)
  const $location = session.shared(createGeolocation).$state
  let stopLocating: (() => void) | undefined

  function update(): void {
    const page = $provider.get().provider?.booking_url
    const user = session.$user.get()
    if (!page || !user) return $link.set(undefined)

    const company = session.$company.get()
    let country = company?.provided_country || company?.ip_country
    if (!country && !isVisiting(session)) {
      stopLocating ??= $location.listen(update)
      country = $location.get().data?.country
    }
    const url = new URL(page)
    url.searchParams.set('Name', user.name)
    url.searchParams.set('Email', user.email)
    if (country) url.searchParams.set('Country', country)
    $link.set(url.href)
  }

  onMount($link, () => {
    const watched: ReadableAtom[] = [$provider, session.$user, session.$company]
    const stops = watched.map((store) => store.listen(update))
    update()
    return () => {
      for (const stop of stops) stop()
      stopLocating?.()
      stopLocating = undefined
    }
  })
  return $link
}
