import axe from 'axe-core'
import type { Page } from 'playwright-core'
import { expect } from 'vitest'

/** Runs axe on a part of a page. It is asked again after a finding, as a colour may be fading. */
export async function expectAccessible(page: Page, selector: string, options: axe.RunOptions = {}) {
  await page.evaluate(axe.source)
  const violations = () =>
    page.evaluate(`axe.run(${JSON.stringify(selector)}, ${JSON.stringify(options)})
      .then(({ violations }) => violations.map(({ id, nodes }) => id + ': ' + nodes[0].html))`)
  await expect.poll(violations, { interval: 300, timeout: 20_000 }).toEqual([])
}
