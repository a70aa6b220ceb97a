import { createProviderStore } from '../../src/core/account/provider.ts'
import { tokenDeclarations } from '../../src/elements/kit/theme/tokens.ts'
import type {} from '../../src/elements/index.ts'
import { arrive } from './arrival.ts'
import { outageNotice } from './notices.ts'
import { followPreferences } from './preferences.ts'
import { createRouter } from './router.ts'
import { removeServiceWorkers } from './service-workers.ts'
import { createStage } from './stage.ts'

function adoptThemeTokens(): void {
  const sheet = new CSSStyleSheet()
  sheet.replaceSync(`:root { ${tokenDeclarations} }`)
  document.adoptedStyleSheets = [sheet]
}

async function start(root: HTMLElementTagNameMap['sonde-session']): Promise<void> {
  void removeServiceWorkers()
  adoptThemeTokens()
  followPreferences(root)
  await customElements.whenDefined('sonde-session')
  const session = await root.getSession()

  const arrived = arrive(session)
  const $provider = createProviderStore(session)
  const stage = createStage(session, root)
  const router = createRouter(session, (place) => stage.show(place, $provider.get().provider))

  session.$error.subscribe((error) => {
    if (error) stage.main.replaceChildren(outageNotice(session))
  })
  await arrived
  for (const $store of [session.$status, session.$user, session.$i18n, $provider]) {
    $store.listen(router.refresh)
  }

  // Filters live in the URL, so that a view can be shared and survives a reload.
  root.addEventListener('sonde-period-change', (event) => {
    const url = new URL(location.href)
    url.searchParams.set('period', (event as CustomEvent<{ period: string }>).detail.period)
    router.go(url.href, { replace: true })
  })
  root.addEventListener('sonde-filter-change', (event) => {
    const url = new URL(location.href)
    url.search = (event as CustomEvent<{ filter: string }>).detail.filter
    router.go(url.href, { replace: true })
  })
  router.refresh()
}

const root = document.querySelector('sonde-session')
if (root) void start(root)
