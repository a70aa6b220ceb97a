import { createElement, type ComponentType, type ReactElement } from 'react'
import type { AnyDefinition } from '../../runtime/definition.ts'
import { lazyView } from '../../runtime/lazy-view.ts'

interface Target {
  path: RegExp
  /** Named, not imported: these views drill down themselves. The build reads the names. */
  viewOf: string
  props?(rest: string): object
}

const TARGETS: Target[] = [
  {
    path: /^\/incidents\/([^/?]+)$/,
    viewOf: 'sonde-incident',
    props: (id) => ({ incidentId: decodeURIComponent(id) }),
  },
  { path: /^\/incidents(?:\?(.*))?$/, viewOf: 'sonde-incidents', props: (filter) => ({ filter }) },
  {
    path: /^\/machines\/([^/?]+)$/,
    viewOf: 'sonde-machine',
    props: (id) => ({ machineId: decodeURIComponent(id) }),
  },
  { path: /^\/machines(?:\?(.*))?$/, viewOf: 'sonde-machines', props: (filter) => ({ filter }) },
  { path: /^\/search(?:\?(.*))?$/, viewOf: 'sonde-search', props: (filter) => ({ filter }) },
  {
    path: /^\/intelligence\?view=feeds$/,
    viewOf: 'sonde-intelligence',
    props: () => ({ view: 'feeds' }),
  },
  { path: /^\/collectors$/, viewOf: 'sonde-collectors' },
  { path: /^\/spambox$/, viewOf: 'sonde-spambox', props: () => ({ view: 'page' }) },
  { path: /^\/billing$/, viewOf: 'sonde-billing', props: () => ({ view: 'plan', tier: '' }) },
]

const views = new Map<AnyDefinition, ComponentType<object>>()

/** One component for each tag, so that a view keeps its state when the dialog is drawn again. */
function componentOf(definition: AnyDefinition): ComponentType<object> {
  const load = (): Promise<{ default: ComponentType<object> }> =>
    definition.view() as Promise<{ default: ComponentType<object> }>
  const View = views.get(definition) ?? lazyView(load)
  views.set(definition, View)
  return View
}

/** What the portal shows at a path, if that can be shown in a dialog. */
export function targetOf(
  path: string,
  definitions: AnyDefinition[] = [],
): ReactElement | undefined {
  for (const target of TARGETS) {
    const match = target.path.exec(path)
    const definition = match && definitions.find(({ tag }) => tag === target.viewOf)
    if (definition) return createElement(componentOf(definition), target.props?.(match[1] ?? ''))
  }
  return undefined
}
