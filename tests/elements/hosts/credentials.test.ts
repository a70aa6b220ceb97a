import { waitFor } from '@testing-library/dom'
import { expect } from 'chai'
import { newAccount } from '../../support/new-account.ts'
import { showAtWork } from '../support/every-element.ts'
import { nextEvent, productUrl, show, showSignedOut } from '../support/page.ts'

const FORMS = { 'sonde-login': 'current-password', 'sonde-sign-up': 'new-password' }

function passwordField() {
  return waitFor(() => {
    const field = document.querySelector<HTMLInputElement>('input[type=password]')
    expect(field).not.to.equal(null)
    return field!
  })
}

function keysHeardFrom(field: Element) {
  const heard: string[] = []
  const listen = (event: KeyboardEvent) => heard.push(event.key)
  document.addEventListener('keydown', listen)
  for (const key of ['g', '/', 'Tab', 'Escape']) {
    field.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true, composed: true }))
  }
  document.removeEventListener('keydown', listen)
  return heard
}

describe('credential forms', () => {
  for (const [tag, autocomplete] of Object.entries(FORMS)) {
    it(`${tag} has a real form that a password manager finds from the document`, async () => {
      await showAtWork(tag)
      const { form, autocomplete: given } = await passwordField()
      expect(given).to.equal(autocomplete)
      expect([...document.forms]).to.include(form)
      expect(
        form!.querySelector<HTMLInputElement>('[autocomplete~=username]')!.labels,
      ).to.have.length(1)
      expect(form!.querySelectorAll('button[type=submit]')).to.have.length(1)
    })

    it(`${tag} keeps typing from the page's shortcuts, but not Tab or Escape`, async () => {
      await showAtWork(tag)
      expect(keysHeardFrom(await passwordField())).to.deep.equal(['Tab', 'Escape'])
    })
  }

  it("leaves the page's own fields alone, even slotted ones", async () => {
    const card = await showSignedOut('<sonde-notification-card><input></sonde-notification-card>')
    expect(keysHeardFrom(card.firstElementChild)).to.have.length(4)
  })

  it("signs in with silently filled fields, and never submits the page's form", async () => {
    const account = await newAccount(productUrl)
    const login = await showAtWork('sonde-login')
    const outer = show('<form></form>')
    let outerSubmits = 0
    outer.addEventListener('submit', () => outerSubmits++, { passive: true })
    outer.append(login.parentElement)

    const password = await passwordField()
    password.value = account.password
    document.querySelector<HTMLInputElement>('[autocomplete~=username]')!.value = account.email
    password.form!.submit()

    const { detail } = await nextEvent(document, 'sonde-signed-in')
    expect(detail.user.email).to.equal(account.email)
    expect(outerSubmits).to.equal(0)
  })
})
