import type { ComponentType, ReactElement } from 'react'
import { lazyView } from '../base/lazy-view.ts'

const VIEWS = import.meta.glob<{ default: ComponentType<object> }>(
  '../../{incidents,incident,search}/view.tsx',
)

function viewOf<Props extends object>(name: string): ComponentType<Props> {
  return lazyView<Props>(() => VIEWS[`../../${name}/view.tsx`]!())
}

const Incidents = viewOf<{ filter: string }>('incidents')
const Incident = viewOf<{ incidentId: string }>('incident')
const Search = viewOf<{ filter: string }>('search')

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
