import { atom, type ReadableAtom } from 'nanostores'
import { array, string } from 'superstruct'
import { enableFeed, listFeeds, type Feed } from '../../../contract/api/feeds.ts'
import { toApiError, type ApiError } from '../../runtime/client/error.ts'
import { mayAdminister } from '../../runtime/forms/permissions.ts'
import { createLoader, type Loader } from '../../runtime/loader/loader.ts'
import type { Session } from '../../runtime/session/types.ts'
import { createWizardNotes } from './notes.ts'

interface Choice {
  unticked: string[]
  busy: boolean
  error?: ApiError
}

/** The public feeds that need no key, for an admin whose company has no feed yet. */
export interface FeedOffer extends Loader<Feed[]> {
  $choice: ReadableAtom<Choice>
  tick(feed: string, isTicked: boolean): void
  /** Turns on the ticked feeds, then goes on. It stays if the server could not be told. */
  accept(goOn: () => void): Promise<void>
}

const UNTICKED = 'unticked feeds'

export function createFeedOffer(session: Session): FeedOffer {
  // Noted, so that a feed that was unticked is not ticked again on the next screen or by a reload.
  const notes = session.shared(createWizardNotes)
  const $choice = atom<Choice>({
    unticked: notes.read(UNTICKED, array(string())) ?? [],
    busy: false,
  })
  const loader = createLoader(session, {
    async load({ call }): Promise<Feed[]> {
      if (!mayAdminister(session.$user.get())) return []
      const { feeds } = await call(listFeeds)
      if (feeds.some(({ enabled }) => enabled)) return []
      return feeds.filter(({ catalogue }) => catalogue?.key_url === null)
    },
  })

  function tick(feed: string, isTicked: boolean): void {
    const others = $choice.get().unticked.filter((id) => id !== feed)
    $choice.set({ ...$choice.get(), unticked: isTicked ? others : [...others, feed] })
    notes.write(UNTICKED, $choice.get().unticked)
  }

  async function accept(goOn: () => void): Promise<void> {
    const { unticked, busy } = $choice.get()
    if (busy) return
    const ticked = (loader.$state.get().data ?? []).filter(({ id }) => !unticked.includes(id))
    $choice.set({ unticked, busy: true })
    try {
      for (const { id } of ticked)
        await session.call(enableFeed, { params: { feed: id }, body: {} })
    } catch (thrown) {
      const error = toApiError(thrown)
      $choice.set({ unticked, busy: false, error })
      session.report(error)
      return
    }
    $choice.set({ unticked, busy: false })
    goOn()
  }

  return { ...loader, $choice, tick, accept }
}
