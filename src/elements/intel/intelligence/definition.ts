import type { ElementDefinition } from '../../runtime/definition.ts'

export interface IntelligenceProps {
  /** The section that is shown. The attribute follows the person's choice. `policy` is for a customer manager in their own company. */
  view: 'feeds' | 'indicators' | 'allow-list' | 'alerts' | 'autopilot' | 'policy'
}

export interface IntelligenceEvents {
  /** The person chose another section. */
  'sonde-view-change': { view: IntelligenceProps['view'] }
}

/** Feeds, own indicators, the allow-list, alerts by mail and webhook, Autopilot, and a provider's policy. */
export const definition: ElementDefinition<IntelligenceProps, IntelligenceEvents> = {
  tag: 'sonde-intelligence',
  attributes: { view: ['feeds', 'indicators', 'allow-list', 'alerts', 'autopilot', 'policy'] },
  needsSession: true,
  view: () => import('./view.tsx'),
}
