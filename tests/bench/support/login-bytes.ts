import { execFileSync } from 'node:child_process'
import type { Browser, Page } from 'playwright-core'
import type { HostSite } from '../../support/host-site.ts'
import { countBytes } from './loaded-bytes.ts'
import { serveReactApp } from './react-app.ts'

export interface Credentials {
  email: string
  password: string
}

/** Opens a login, signs in, and gives the bytes asked for until the server has accepted the password. */
export async function bytesToSignIn(
  page: Page,
  open: () => Promise<unknown>,
  loaded: () => Promise<number>,
  user: Credentials,
) {
  let bytes = Promise.resolve(NaN)
  // The reply waits, so that what a signed-in page goes on to fetch cannot race the count.
  await page.route('**/sign_in', async (route) => {
    const response = await route.fetch()
    await (bytes = loaded())
    await route.fulfill({ response })
  })
  // Only now: Playwright loses the requests that are under way when a route is added.
  await open()
  await page.getByLabel('Email').fill(user.email)
  await page.getByLabel('Password', { exact: true }).fill(user.password)
  await page.keyboard.press('Enter')
  await page.getByText('You are signed in').waitFor()
  return bytes
}

/** What `import 'sonde-elements/login'` adds to a React app: the app with it, less the app without. */
export async function bytesInReactApp(
  browser: Browser,
  site: HostSite,
  apiBase: string,
  user: Credentials,
) {
  execFileSync(process.execPath, ['--import=tsx', 'scripts/build.ts', 'library'])
  const page = await browser.newPage()
  page.setDefaultTimeout(120_000)
  const loaded = countBytes(page)
  await page.goto(await serveReactApp(site, 'bare', apiBase))
  const bare = await loaded()
  const url = await serveReactApp(site, 'app', apiBase, "import 'sonde-elements/login'")
  const signingIn = (await bytesToSignIn(page, () => page.goto(url), loaded, user)) - 2 * bare
  await page.waitForLoadState('networkidle')
  const signedIn = (await loaded()) - 2 * bare
  await page.close()
  return { signingIn, afterwards: signedIn - signingIn }
}
