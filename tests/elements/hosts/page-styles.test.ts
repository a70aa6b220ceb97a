import { expect } from 'chai'
import { everyElement, lookOf } from '../support/every-element.ts'

const LOUD = `
  * { margin: 7px !important; padding: 9px !important; box-sizing: content-box !important;
      font: italic 900 31px/3 serif !important; color: red !important; letter-spacing: 4px;
      text-align: right !important; text-transform: uppercase; text-indent: 20px }
  *::before { content: 'loud' }
  form, input, button, label, p, span, div { background: lime !important; display: flex !important;
      border: 5px dashed blue !important; border-radius: 0 !important; height: 90px }`

const PAGES = {
  'a root font size of 62.5%': 'html { font-size: 62.5% }',
  'a root font size of 100px': 'html { font-size: 100px }',
  'loud global rules': LOUD,
}

function addPageStyles(css: string) {
  const sheet = new CSSStyleSheet()
  sheet.replaceSync(css)
  document.adoptedStyleSheets = [sheet]
}

describe('the styles of the host page', () => {
  everyElement('looks the same whatever they are', (element) => {
    // The element's own box is the page's to style.
    element.style.cssText = 'width: 700px !important; padding: 0 !important; flex: none'
    const plain = lookOf(element)
    for (const [page, css] of Object.entries(PAGES)) {
      addPageStyles(css)
      const changed = lookOf(element).filter((look, index) => look !== plain[index])
      expect(changed, `with ${page}`).to.deep.equal([])
    }
  })

  everyElement('adds none to the page', () => {
    // The test runner preloads the test file itself.
    expect(document.querySelectorAll('style, link:not([href*=".test.ts"])')).to.have.length(0)
    expect(document.adoptedStyleSheets).to.have.length(0)
  })
})
