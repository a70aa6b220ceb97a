import { launchBrowser } from '../../support/browser.ts'
import { DUMMY_AWS_CREDENTIALS, startMetering } from '../../support/aws-metering.ts'
import { startHostSite } from '../../support/host-site.ts'
import { startProduct } from '../../support/product.ts'
import { startSmtp } from '../../support/smtp.ts'
import { watchPage } from './watchers.ts'

/** A server with mail, a marketplace and an identity provider, and a partner's site. */
export async function startWorld() {
  const [aws, smtp, site, provider, browser] = await Promise.all([
    startMetering(),
    startSmtp(),
    startHostSite(),
    startHostSite(),
    launchBrowser(),
  ])
  const address = `${site.origin}/console`
  const product = await startProduct({
    ...DUMMY_AWS_CREDENTIALS,
    ...aws.settings,
    ...smtp.settings,
    SONDE_ALLOWED_ORIGINS: site.origin,
    SONDE_AWS_LANDING_URL: address,
  })

  async function visit() {
    const page = await browser.newPage({ reducedMotion: 'reduce' })
    page.setDefaultTimeout(60_000)
    const watchers = await watchPage(page, site.origin)

    async function go(url: string | URL) {
      await watchers.inspect()
      await page.goto(String(url))
    }

    /** Makes the partner's one page hold these tags, and opens it. */
    function open(tags: string[], url: string | URL = address) {
      const elements = tags.map((tag) => `<sonde-${tag} return-url="${address}"></sonde-${tag}>`)
      site.serve(
        '/console',
        `<!doctype html><html lang="en"><title>Partner</title>
        <script type="module" src="${product.url}/embed/sonde.js"></script>
        <sonde-session>${elements.join('')}</sonde-session>
        <script type="module">
          const session = await document.querySelector('sonde-session').getSession()
          const cleaned = session.consumeUrl(location.href)
          watch.asHost(() => history.replaceState(null, '', cleaned))
        </script>`,
      )
      return go(url)
    }

    return {
      page,
      watchers,
      go,
      open,
      press: (name: string, within = page) =>
        within.getByRole('button', { name, exact: true }).first().click(),
      fill: (label: string, value: string, within = page) =>
        within.getByLabel(label, { exact: true }).and(page.locator('input, textarea')).fill(value),
      sees: (text: string) => page.getByText(text).first().waitFor(),
    }
  }

  async function stop() {
    await browser.close()
    await Promise.all([product, aws, smtp, site, provider].map((peer) => peer.stop()))
  }

  return { aws, smtp, provider, product, visit, stop }
}

export type World = Awaited<ReturnType<typeof startWorld>>
export type Visit = Awaited<ReturnType<World['visit']>>
