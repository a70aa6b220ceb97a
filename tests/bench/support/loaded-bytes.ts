import { gzipSync } from 'node:zlib'
import type { Page, Request } from 'playwright-core'

/** By name, since the browser does not call a preloaded module a script. */
const COUNTED = /\.(m?js|css|woff2?)(\?|$)/

/** A file that cannot be read gives NaN, which is over every budget. */
async function gzippedSize(request: Request) {
  const response = await request.response()
  const body = response?.ok() ? await response.body() : undefined
  return body?.length ? gzipSync(body, { level: 9 }).length : NaN
}

/** Returns a function that sums the gzipped scripts, sheets and fonts asked for so far. */
export function countBytes(page: Page) {
  const sizes: Promise<number>[] = []
  page.on('request', (request) => {
    if (COUNTED.test(request.url())) sizes.push(gzippedSize(request).catch(() => NaN))
  })
  return async () => (await Promise.all(sizes)).reduce((sum, size) => sum + size, 0)
}
