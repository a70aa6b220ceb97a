import { atom, type ReadableAtom } from 'nanostores'
import { MAX_PREVIEWED_CUSTOMERS, previewImpact, type Impact } from '../../contract/api/policy.ts'
import { createLoader, type Loader } from '../runtime/loader/loader.ts'
import type { Session } from '../runtime/session/types.ts'

export type Written = { value: string } | { text: string }

interface Progress {
  searched: number
  customers: number
  /** The customers with a match so far. */
  matched: Impact[]
}

export interface ImpactPreview extends Loader<Progress> {
  /** Undefined until the first page has come. */
  $progress: ReadableAtom<Progress | undefined>
}

/** Searches all of a provider's customers, a page at a time. */
export function createImpactPreview(session: Session, body: Written): ImpactPreview {
  const $progress = atom<Progress | undefined>()
  const loader = createLoader(session, {
    async load({ signal }) {
      let progress: Progress = { searched: 0, customers: 0, matched: [] }
      for (let page = 1; ; page++) {
        const query = { page, items: MAX_PREVIEWED_CUSTOMERS }
        const [{ count, pages }, impacts] = await session.call(previewImpact, {
          query,
          body,
          signal,
        })
        progress = {
          searched: progress.searched + impacts.length,
          customers: count,
          matched: [...progress.matched, ...impacts.filter(({ events }) => events > 0)],
        }
        $progress.set(progress)
        if (page >= pages) return progress
      }
    },
  })
  return { ...loader, $progress }
}
