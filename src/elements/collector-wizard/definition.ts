import type { ElementDefinition } from '../kit/base/definition.ts'

export type WizardView = '/start' | '/start/gateways' | '/advance-tutorial/gateways'

export interface CollectorWizardProps {
  /** The screen to show, named by its path in the portal. The element updates it as it moves. */
  view: WizardView
}

export interface CollectorWizardEvents {
  /** A collector was created or changed. */
  'sonde-collector-saved': { id: string; name: string }
}

/** Leads a person from no collector to one that receives data. */
export const definition: ElementDefinition<CollectorWizardProps, CollectorWizardEvents> = {
  tag: 'sonde-collector-wizard',
  attributes: { view: ['/start', '/start/gateways', '/advance-tutorial/gateways'] },
  needsSession: true,
  view: () => import('./view.tsx'),
}
