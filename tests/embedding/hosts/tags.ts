import { definitions } from '../../../src/elements/definitions.ts'

export const EVERY = definitions.map(({ tag }) => tag)
export const DRAWN = EVERY.filter((tag) => tag !== 'sonde-session')
export const WITH_SESSION = definitions.filter((one) => one.needsSession).map(({ tag }) => tag)

/** The check under a strict CSP fails when any other tag draws on a canvas. */
export const CHARTS = ['sonde-dashboard', 'sonde-threat-timeline']

export function definitionOf(tag: string) {
  return definitions.find((definition) => definition.tag === tag)!
}

export function markupOf(tags: string[]) {
  return tags.map((tag) => `<${tag}></${tag}>`).join('')
}
