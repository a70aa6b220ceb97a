/** The portal has no service worker, so any on its origin is stale and could serve old pages. */
export async function removeServiceWorkers(): Promise<void> {
  try {
    const registrations = await navigator.serviceWorker.getRegistrations()
    await Promise.all(registrations.map((registration) => registration.unregister()))
  } catch {
    // Where the browser offers no service workers, none can be in the way.
  }
}
