import { fireEvent, waitFor, within } from '@testing-library/dom'
import { expect } from 'chai'
import { writeHistory } from '../../../src/core/threats/assistant/history.ts'
import { expectAccessible } from '../support/accessibility.ts'
import { ready, showSignedIn, signedInScope } from '../support/page.ts'

async function open(html) {
  const element = await showSignedIn(html, (await signedInScope()).scope)
  const screen = within(await ready(element))
  const press = async (name) => (await screen.findByRole('button', { name })).click()
  const field = await screen.findByRole<HTMLInputElement>('textbox', { name: 'Your question' })
  return { element, screen, press, field }
}

describe('sonde-assistant', () => {
  it('says that a summary is built by rule, and shows a cut answer as marked text', async () => {
    const { element, screen, press, field } = await open('<sonde-assistant></sonde-assistant>')
    await press('Summarise this period')
    await screen.findByRole('button', { name: 'Clear history' })
    await screen.findByText(/No traffic arrived in this period/)
    await screen.findByText(/this answer is built by rule/)
    await expectAccessible(element)
    fireEvent.input(field, { target: { value: 'Write a poem' } })
    await press('Ask')
    await screen.findByText(/That cannot be answered without an AI model/)
    await press('Got it')
    await waitFor(() => expect(screen.queryByText(/it can be wrong/)).to.equal(null))

    const answer = '<b>Bold</b> [link](https://example.test)'
    const entry = {
      at: 0,
      subject: {},
      question: 'Why?',
      answer,
      source: 'model',
      end: 'cut',
    } as const
    writeHistory(element.parentElement.session, 'period', [entry])
    expect((await screen.findByText(answer)).childElementCount).to.equal(0)
    screen.getByText('Incomplete answer')
    await press('Clear history')
    await waitFor(() => expect(screen.queryByRole('article')).to.equal(null))
  })

  it('gives a refused question back', async () => {
    const { element, screen, press, field } = await open(
      '<sonde-assistant incident-id="none"></sonde-assistant>',
    )
    fireEvent.input(field, { target: { value: 'Is it serious?' } })
    await press('Ask')
    expect((await screen.findByRole('alert')).textContent).to.contain('could not find')
    await waitFor(() => expect(field.value).to.equal('Is it serious?'))
    await expectAccessible(element)
  })
})
