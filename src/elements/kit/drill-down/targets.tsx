import type { ReactElement } from 'react'
import { lazyView } from '../base/lazy-view.ts'

const Incidents = lazyView(() => import('../../incidents/view.tsx'))
const Incident = lazyView(() => import('../../incident/view.tsx'))
const Search = lazyView(() => import('../../search/view.tsx'))

const TARGETS: [path: RegExp, draw: (rest: string) => ReactElement][] = [
  [/^\/incidents\/([^/?]+)$/, (id) => <Incident incidentId={decodeURIComponent(id)} />],
  [/^\/incidents(?:\?(.*))?$/, (filter) => <Incidents filter={filter} />],
  [/^\/search(?:\?(.*))?$/, (filter) => <Search filter={filter} />],
]

/** What the portal shows at a path, if that can be shown in a dialog. */
export function targetOf(path: string): ReactElement | undefined {
  for (const [pattern, draw] of TARGETS) {
    const match = pattern.exec(path)
    if (match) return draw(match[1] ?? '')
  }
  return undefined
}
