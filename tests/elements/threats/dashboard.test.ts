import { fireEvent, waitFor, within } from '@testing-library/dom'
import { expect } from 'chai'
import { RELEVANCE } from '../../../src/contract/rules/relevance.ts'
import { createLabel, deleteLabel } from '../../../src/contract/api/labels.ts'
import { uploadMail } from '../../../src/contract/api/spambox.ts'
import { expectAccessible } from '../support/accessibility.ts'
import { nextEvent, ready, showSignedIn, showSignedOut, signedInScope } from '../support/page.ts'

const query = (time, name) =>
  `09-Mar-2025 ${time}.000 client @0x1 192.0.2.7#5353 (${name}): query: ${name} IN A + (192.0.2.1)\n`
const LOG = query('10:15:00', 'malware.sonde.test') + query('11:15:00', 'www.example.com')

async function open(html) {
  const element = await showSignedIn(html, (await signedInScope()).scope)
  const root = await ready(element)
  const screen = within(root)
  const press = async (name) => (await screen.findByRole('button', { name })).click()
  async function upload(text) {
    const input = await screen.findByLabelText<HTMLInputElement>(/Choose a log file/)
    const transfer = new DataTransfer()
    transfer.items.add(new File([text], 'queries.log'))
    input.files = transfer.files
    input.dispatchEvent(new Event('change', { bubbles: true }))
  }
  return { element, screen, press, upload }
}

describe('sonde-dashboard', () => {
  it('loads and removes the sample, and keeps one dataset on show', async () => {
    const { element, screen, press } = await open('<sonde-dashboard></sonde-dashboard>')
    await screen.findByText('No data has arrived yet')
    await press('Load sample data')
    await screen.findByRole('heading', { name: 'Threats found' })
    const legend = within(await screen.findByRole('group', { name: 'Datasets shown' }))
    await expectAccessible(element)

    for (const button of legend.getAllByRole('button')) button.click()
    await waitFor(() => expect(legend.getAllByRole('button', { pressed: false })).to.have.length(5))
    expect(legend.getByRole('button', { pressed: true }).textContent).to.contain('All Traffic')

    // The first threats show while the sample is still being loaded.
    const remove = screen.getByRole('button', { name: 'Remove sample data' })
    await waitFor(() => expect(remove.ariaDisabled).to.equal('false'))
    await press('Remove sample data')
    await press('Remove')
    await screen.findByText('No data has arrived yet')
  })

  it('shows an uploaded log at its own times, until it is deleted', async () => {
    const { element, screen, press, upload } = await open('<sonde-dashboard></sonde-dashboard>')
    await upload(LOG)
    await screen.findByRole('heading', { name: 'Threats found' })
    await screen.findAllByText('malware[.]sonde[.]test')
    const changed = nextEvent(element, 'sonde-period-change')
    await press('Show on the timeline')
    expect((await changed).detail.period).to.equal('2025-03-09/2025-03-09')

    await screen.findByRole('img', { name: /^1 threat contact in 2 events/ })
    await press('Show as table')
    const row = await screen.findByRole('row', { name: /^Mar 9, 2025 10:00/ })
    const counts = within(row)
      .getAllByRole('cell')
      .map((cell) => cell.textContent)
    expect(counts).to.deep.equal(['0', '1', '0', '0', '0', '1'])
    const [heading] = within(row.closest('table')).getAllByRole('columnheader')
    expect(getComputedStyle(heading).position).to.equal('sticky')

    fireEvent.change(screen.getByLabelText('To'), { target: { value: '2025-03-01' } })
    await press('Apply')
    await screen.findByText(/Choose two dates in order/)

    await press('Delete queries.log')
    await press('Delete')
    await screen.findByText('No data has arrived yet')
  })

  it('counts only the endpoints of a chosen label, until the label is deleted', async () => {
    const { element, screen, press, upload } = await open(
      '<sonde-dashboard period="2025-03-09/2025-03-09"></sonde-dashboard>',
    )
    const { session } = element.parentElement
    const label = { name: 'Guests', relevance: RELEVANCE.low, ranges: ['198.51.100.0/24'] }
    const { id } = await session.call(createLabel, { body: { label } })
    await upload(LOG + query('12:15:00', 'www.example.com').replace('192.0.2.7', '198.51.100.7'))
    await screen.findByRole('img', { name: /^1 threat contact in 3 events/ })

    await press('Labels All machines')
    const dialog = within(await screen.findByRole('dialog', { name: 'Filter by label' }))
    fireEvent.click(await dialog.findByLabelText('Guests'))
    await expectAccessible(element)
    dialog.getByRole('button', { name: 'Apply' }).click()
    await screen.findByRole('button', { name: 'Labels Guests' })
    await screen.findByRole('img', { name: /^0 threat contacts in 1 event/ })

    await session.call(deleteLabel, { params: { labelUuid: id } })
    await screen.findByRole('img', { name: /^1 threat contact in 3 events/ })
  })

  it('opens an incident in a dialog, unless the host takes the move over', async () => {
    const { element, screen, press, upload } = await open('<sonde-dashboard></sonde-dashboard>')
    await upload(LOG)
    await press('Show on the timeline')
    const [incident] = await screen.findAllByRole('button', {
      name: /^Investigate malware\[\.\]sonde/,
    })

    element.addEventListener('sonde-navigate', (event) => event.preventDefault(), { once: true })
    const announced = nextEvent(element, 'sonde-navigate')
    incident.click()
    expect((await announced).detail.to).to.match(/^\/incidents\/[\w-]+$/)
    await new Promise(requestAnimationFrame)
    expect(screen.queryByRole('dialog')).to.equal(null)

    incident.click()
    const dialog = within(await screen.findByRole('dialog', { name: 'Detailed view' }))
    await dialog.findAllByText('192.0.2.7')
  })

  it('keeps an incident open while the first traffic arrives', async () => {
    const { element, screen, upload } = await open('<sonde-dashboard></sonde-dashboard>')
    await screen.findByText('No data has arrived yet')
    const mail = 'From: a@example.com\r\nSubject: Invoice\r\n\r\nhttp://phishing.sonde.test/pay\r\n'
    await element.parentElement.session.call(uploadMail, { body: new File([mail], 'invoice.eml') })
    ;(await screen.findByRole('button', { name: /^Investigate phishing/ })).click()
    const dialog = await screen.findByRole<HTMLDialogElement>('dialog', { name: 'Detailed view' })

    await upload(LOG)
    await screen.findByText('Lightweight Charts™ © TradingView, Inc.')
    expect(dialog.open).to.equal(true)
  })
})

describe('sonde-uploads', () => {
  it('says why a file was not added', async () => {
    const { screen, upload } = await open('<sonde-uploads></sonde-uploads>')
    await upload('')
    expect((await screen.findByRole('alert')).textContent).to.contain('The file is empty.')
  })
})

describe('sonde-threat-timeline', () => {
  it('asks for a sign-in when there is no user', async () => {
    const element = await showSignedOut('<sonde-threat-timeline></sonde-threat-timeline>')
    await within(await ready(element)).findByText('You are signed out')
  })

  it('tells a wrong period from an empty one', async () => {
    const { element, screen } = await open(
      '<sonde-threat-timeline period="soon"></sonde-threat-timeline>',
    )
    await screen.findByText(/“soon” is not a period/)
    element.removeAttribute('period')
    await screen.findByText('No traffic in this period')
  })
})
