import type { ElementDefinition } from '../kit/base/definition.ts'

/** The company's collectors: their state, set-up and upkeep. */
export const definition: ElementDefinition = {
  tag: 'sonde-collectors',
  needsSession: true,
  view: () => import('./view.tsx'),
}
