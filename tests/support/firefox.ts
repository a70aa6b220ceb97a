import { once } from 'node:events'
import { createServer, type AddressInfo } from 'node:net'
import puppeteer, { type ElementHandle, type Page } from 'puppeteer-core'

/** Beyond what Puppeteer turns off itself. */
const NO_BACKGROUND_TRAFFIC = {
  'app.normandy.enabled': false,
  'browser.newtab.preload': false,
  'browser.region.network.url': '',
  'browser.region.update.enabled': false,
  'browser.topsites.contile.enabled': false,
  'dom.push.connection.enabled': false,
  'extensions.blocklist.enabled': false,
  'extensions.systemAddon.update.enabled': false,
  'messaging-system.rsexperimentloader.enabled': false,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'network.dns.disablePrefetch': true,
  'network.dns.forceResolve': '127.0.0.1',
  'network.dns.native_https_query': false,
  'network.trr.mode': 5,
  'services.settings.server': 'data:,#remote-settings-dummy/v1',
  'telemetry.fog.test.localhost_port': -1,
  'toolkit.telemetry.server': '',
}

/** Debian's Firefox ESR over BiDi. Whatever is not for loopback meets a proxy that hangs up. */
export async function launchFirefox() {
  const proxy = createServer((socket) => socket.destroy()).unref()
  await once(proxy.listen(0, '127.0.0.1'), 'listening')
  const { port } = proxy.address() as AddressInfo
  const browser = await puppeteer.launch({
    browser: 'firefox',
    executablePath: process.env.FIREFOX_PATH ?? '/usr/bin/firefox-esr',
    timeout: 120_000,
    defaultViewport: { width: 1440, height: 900 },
    // Without this a release build ignores `services.settings.server`.
    env: { ...process.env, MOZ_REMOTE_SETTINGS_DEVTOOLS: '1' },
    extraPrefsFirefox: {
      ...NO_BACKGROUND_TRAFFIC,
      'network.proxy.type': 1,
      'network.proxy.failover_direct': false,
      'network.proxy.allow_bypass': false,
      'network.proxy.http': '127.0.0.1',
      'network.proxy.http_port': port,
      'network.proxy.ssl': '127.0.0.1',
      'network.proxy.ssl_port': port,
    },
  })
  return browser.once('disconnected', () => void proxy.close())
}

/**
 * Waits for a shown element, through shadow roots, whose label or text includes `name`.
 */
export async function find(page: Page, selector: string, name = '', within = 'body') {
  const found = await page
    .waitForFunction(
      (selector, name, within) => {
        const elements = [...document.querySelectorAll(within)]
        for (const { children, shadowRoot } of elements) {
          elements.push(...children, ...(shadowRoot?.children ?? []))
        }
        return elements.find((element) => {
          if (!element.matches(selector) || !element.checkVisibility()) return false
          const label = element.ariaLabel ?? (element as HTMLInputElement).labels?.[0]?.textContent
          return (label ?? element.textContent!).includes(name)
        })
      },
      { polling: 100 },
      selector,
      name,
      within,
    )
    .catch((cause) => {
      throw new Error(`No ${selector} named "${name}" in ${within}`, { cause })
    })
  return found as ElementHandle<HTMLElement>
}

export async function press(page: Page, name: string, within?: string) {
  await (await find(page, 'button, a', name, within)).click()
}

/** Types into each labelled field with real keys, and presses Enter in the last. */
export async function submit(page: Page, fields: Record<string, string>, within?: string) {
  for (const [label, text] of Object.entries(fields)) {
    await (await find(page, 'input', label, within)).type(text)
  }
  await page.keyboard.press('Enter')
}

/** Resolves once a chart has an orange or yellow bar on one of its canvases. */
export async function chartPainted(page: Page, within?: string) {
  await page.waitForFunction(
    (first) =>
      [...first.closest('table')!.querySelectorAll('canvas')].some((canvas) => {
        const { width, height } = canvas
        if (!width || !height) return false
        const { data } = canvas.getContext('2d')!.getImageData(0, 0, width, height)
        return data.some((red, at) => at % 4 === 0 && red - data[at + 2]! > 100)
      }),
    { polling: 500 },
    await find(page, 'canvas', '', within),
  )
}
