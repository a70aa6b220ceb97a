import type { CommonEvents } from '../../runtime/events.ts'

/** Returns false if the host has taken the opening over. */
export function announceIncident(
  host: EventTarget,
  detail: CommonEvents['sonde-incident-open'],
): boolean {
  // Not through `emit`, whose list of what can be cancelled is part of the loader.
  const options = { detail, bubbles: true, composed: true, cancelable: true }
  return host.dispatchEvent(new CustomEvent('sonde-incident-open', options))
}
