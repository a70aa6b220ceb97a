import type { Page } from 'playwright-core'
import { expect } from 'vitest'
import type { Stage } from './stage.ts'
import { CHARTS } from './tags.ts'

const LOUD = `
  * { margin: 7px !important; padding: 9px !important; box-sizing: content-box !important;
      font: italic 900 31px/3 serif !important; color: red !important; letter-spacing: 4px;
      text-align: right !important; text-transform: uppercase; text-indent: 20px }
  *::before { content: 'loud' }
  form, input, button, label, p, span, div { background: lime !important; display: flex !important;
      border: 5px dashed blue !important; border-radius: 0 !important; height: 90px }`

/** What looks different under each of the page's style sheets. */
function changesUnder(page: Page, sheets: string[]) {
  return page.evaluate(async (sheets) => {
    // An element's own box is the page's to style.
    for (const { style } of probe.tested()) {
      style.cssText = 'width: 700px !important; padding: 0 !important; flex: none'
    }
    await probe.settle()
    const plain = probe.tested().flatMap(probe.look)
    return sheets.flatMap((css) => {
      const sheet = new CSSStyleSheet()
      sheet.replaceSync(css)
      document.adoptedStyleSheets = [sheet]
      return probe
        .tested()
        .flatMap(probe.look)
        .filter((look, index) => look !== plain[index])
    })
  }, sheets)
}

export async function ignoreRootFontSize(stage: Stage, tags: string[]) {
  const { page } = await stage.show(tags)
  const sheets = ['html { font-size: 62.5% }', 'html { font-size: 100px }']
  expect(await changesUnder(page, sheets)).toEqual([])
}

export async function ignoreLoudRules(stage: Stage, tags: string[]) {
  const { page } = await stage.show(tags)
  const added = () => [...document.styleSheets, ...document.adoptedStyleSheets].length
  expect(await page.evaluate(added)).toBe(0)
  expect(await changesUnder(page, [LOUD])).toEqual([])
}

export async function needNoException(stage: Stage, tags: string[]) {
  const { url } = stage.partner.product
  const policy = `default-src 'self' ${url} ${url.replace('http', 'ws')}; require-trusted-types-for 'script'; trusted-types 'none'`
  const { page, exceptions } = await stage.show(tags, {
    headers: { 'content-security-policy': policy },
    before: (page) =>
      page.addInitScript(() => {
        const violations: string[] = (window.violations = [])
        addEventListener('securitypolicyviolation', (event) => {
          violations.push(`${event.violatedDirective} ${event.blockedURI} ${event.sourceFile}`)
        })
      }),
  })
  const tagsWith = (selector: string) =>
    probe.tested().flatMap((one) => (probe.find(one, selector).length ? one.localName : []))
  expect(await page.evaluate(tagsWith, 'canvas')).toEqual(CHARTS)

  // Sizes are left out: they follow texts such as "2 minutes ago".
  const kindsOfLook = () =>
    [
      ...new Set(
        probe
          .tested()
          .flatMap(probe.look)
          .map((look) => look.split(',width')[0]),
      ),
    ].sort()
  const lenient = await stage.show(tags)
  expect(await page.evaluate(kindsOfLook)).toEqual(await lenient.page.evaluate(kindsOfLook))
  expect(await page.evaluate(() => window.violations)).toEqual([])
  expect(exceptions).toEqual([])
}
