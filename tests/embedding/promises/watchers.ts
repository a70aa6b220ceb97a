import type { Page } from 'playwright-core'
import { installPageWatch } from './page-watch.ts'

const HOSTS_OWN = ['address', 'title', 'globals', 'cookies', 'styles', 'markup', 'workers']
const SECRET_FIELD = /token$|key$|^backup_codes$/

/** Watches a page for changes to what is the host's, and for secrets in the open. */
export async function watchPage(page: Page, hostOrigin: string) {
  const notes: string[][] = []
  const secrets = new Set<string>()
  const reading: Promise<unknown>[] = []
  const keep = (secret: unknown) =>
    typeof secret === 'string' && secret.length >= 8 && secrets.add(secret)
  const isOnHost = () => page.url().startsWith(hostOrigin)

  await page.exposeFunction('note', (batch: string[][]) => void notes.push(...batch))
  await page.addInitScript(`if (origin === '${hostOrigin}') (${installPageWatch})()`)
  page.on('pageerror', ({ message, stack }) => notes.push(['error', `${message} ${stack}`]))
  page.on('websocket', (socket) => notes.push(['url', socket.url()]))
  page.on('console', (message) => {
    notes.push(['console', message.text()])
    for (const value of message.args()) {
      reading.push(
        value.jsonValue().then(
          (json) => notes.push(['console', JSON.stringify(json) ?? '']),
          () => {},
        ),
      )
    }
  })
  page.on('request', (request) => {
    const { authorization, referer = '' } = request.headers()
    keep(authorization?.replace('Bearer ', ''))
    // A mailed link or a provider brings a single-use token to the host, which removes it.
    const isArrival = request.isNavigationRequest() && request.url().startsWith(hostOrigin)
    if (!isArrival && !request.url().endsWith('/favicon.ico'))
      notes.push(['url', `${request.url()} ${referer}`])
    keep(new URLSearchParams(request.postData() ?? '').get('verifier'))
    for (const [name, value] of new URL(request.url()).searchParams) {
      if (isArrival && /token$|^aws_subscription$/.test(name)) keep(value)
    }
  })
  page.on('response', (response) => {
    if (!response.url().includes('/api/')) return
    const collect = (name: string, value: unknown) => {
      if (SECRET_FIELD.test(name)) [value].flat().forEach(keep)
      return value
    }
    reading.push(
      response
        .text()
        .then((text) => JSON.parse(text, collect))
        .catch(() => {}),
    )
  })

  return {
    secrets,
    notes,
    /** Call it before the page is left. */
    async inspect() {
      if (isOnHost()) await page.evaluate(() => window.watch.inspect())
      for (const { name } of await page.context().cookies(hostOrigin)) notes.push(['cookies', name])
      await Promise.all(reading.splice(0))
    },
    hostChanges: () => notes.filter(([kind]) => HOSTS_OWN.includes(kind)),
    leaks() {
      const spellings = [...secrets].flatMap((secret) => [secret, encodeURIComponent(secret)])
      return notes.filter(([, text]) => spellings.some((secret) => text.includes(secret)))
    },
  }
}

export type Watchers = Awaited<ReturnType<typeof watchPage>>
