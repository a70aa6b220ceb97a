/** In the order of a dashboard whose host chose none. */
export const PANELS = [
  'status',
  'attention',
  'timeline',
  'distributions',
  'rankings',
  'notifications',
  'assistant',
  'uploads',
] as const

export type PanelName = (typeof PANELS)[number]

const isPanel = (name: string): name is PanelName => PANELS.some((panel) => panel === name)

/** Reads names with spaces or commas between them. A name that is repeated counts once. */
export function readPanels(text: string): { chosen: PanelName[]; unknown: string[] } {
  const names = [...new Set(text.split(/[\s,]+/).filter(Boolean))]
  return { chosen: names.filter(isPanel), unknown: names.filter((name) => !isPanel(name)) }
}
