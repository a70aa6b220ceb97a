import { fireEvent, waitFor } from '@testing-library/dom'
import { expect } from 'chai'
import {
  findByShadowLabelText,
  findByShadowRole,
  findByShadowText,
} from 'shadow-dom-testing-library'
import { addOwnIndicator } from '../../../src/contract/api/intel.ts'
import { heading, press } from '../account/forms.ts'
import { expectAccessible } from '../support/accessibility.ts'
import { nextEvent, show, showSignedIn, signedInScope } from '../support/page.ts'

async function type(page, label: string, value: string) {
  const field = await findByShadowLabelText(page, label, { selector: 'input' })
  fireEvent.input(field, { target: { value }, composed: true })
}

async function choose(page, label: string, value: string) {
  const select = await findByShadowLabelText(page, label, { selector: 'select' })
  fireEvent.change(select, { target: { value } })
}

describe('sonde-intelligence', () => {
  let scope: string
  before(async () => ({ scope } = await signedInScope()))
  // The heading is drawn on the host's background, which a host matches to the theme.
  beforeEach(() => void show('<style>body:has([theme=dark]) { background: #0c0e13 }</style>'))
  const open = (view: string) =>
    showSignedIn(`<sonde-intelligence view="${view}"></sonde-intelligence>`, scope)

  it('lists the catalogue, all off, and announces a move to another section', async () => {
    const page = await open('feeds')
    await findByShadowText(page, /^No feed is on/)
    await findByShadowText(page, 'Terms of Feodo Tracker')
    await expectAccessible(page)
    const moved = nextEvent(page, 'sonde-view-change')
    ;(await findByShadowLabelText(page, 'Allow-list')).click()
    expect((await moved).detail).to.deep.equal({ view: 'allow-list' })
    expect(page.getAttribute('view')).to.equal('allow-list')
    await findByShadowText(page, 'The allow-list is empty.')
  })

  it('adds an indicator and shows it defanged', async () => {
    const page = await open('indicators')
    await type(page, 'Indicator', 'bad.example')
    await press(page, 'Add')
    await findByShadowRole(page, 'button', { name: 'Remove bad[.]example' })
    await expectAccessible(page)
  })

  it('previews pasted text before it is saved', async () => {
    const page = await open('indicators')
    const field = await findByShadowLabelText(page, 'Text', { selector: 'textarea' })
    const value = 'It fetches pasted[.]example as update.exe.'
    fireEvent.input(field, { target: { value }, composed: true })
    await press(page, 'Preview')
    await findByShadowText(page, 'Skipped 1: File names')
    await expectAccessible(page)
    await press(page, 'Save these indicators')
    await findByShadowRole(page, 'button', { name: 'Remove pasted[.]example' })
  })

  it('explains a wrong webhook URL and keeps what was typed', async () => {
    const page = await open('alerts')
    await heading(page, 'Mail alerts')
    await press(page, 'Add a channel')
    await type(page, 'Name', 'Tickets')
    await type(page, 'URL', 'not a URL')
    const url = await findByShadowLabelText<HTMLInputElement>(page, 'URL')
    url.form.requestSubmit()
    await waitFor(() => expect(url.getAttribute('aria-invalid')).to.equal('true'))
    await findByShadowText(page, 'Please enter a valid URL')
    expect(url.value).to.equal('not a URL')
  })

  it('holds a feed’s URL and interval to their rules', async () => {
    const page = await open('feeds')
    await press(page, 'Add a feed')
    await type(page, 'URL', 'ftp://127.0.0.1/list')
    await choose(page, 'Fetch every', 'other')
    await type(page, 'Minutes', '14.5')
    ;(await findByShadowLabelText<HTMLInputElement>(page, 'Minutes')).form.requestSubmit()
    await findByShadowText(page, 'Please enter a valid URL')
    await findByShadowText(page, 'Enter a whole number from 15 to 10080')
  })

  it('reloads a long list with the chosen number of rows', async () => {
    const { session } = (await open('alerts')).parentElement
    for (let index = 0; index < 26; index++) {
      const indicator = { value: `bad-${index}.example`, threat_type: 'Malware' }
      await session.call(addOwnIndicator, { body: { indicator } })
    }
    const page = await open('indicators')
    await findByShadowText(page, 'Page 1 of 2')
    await choose(page, 'Rows per page', '50')
    await waitFor(() => expect(page.shadowRoot.querySelectorAll('tbody tr').length).to.be.above(26))
    await choose(page, 'Rows per page', '25')
    await findByShadowText(page, 'Page 1 of 2')
  })

  it('turns Autopilot on and shows the block list’s URLs', async () => {
    const page = await open('autopilot')
    ;(await findByShadowRole(page, 'switch')).click()
    await findByShadowText(page, /^Nothing is blocked until/)
    await findByShadowText(page, 'Not blocking')
    await press(page, 'Make the URLs')
    await findByShadowText(page, /domains\.txt$/)
    await expectAccessible(page)
  })
})
