import { waitFor, within } from '@testing-library/dom'
import { expect } from 'chai'
import { findByShadowRole, findByShadowText } from 'shadow-dom-testing-library'
import { newAccount } from '../../support/new-account.ts'
import { expectAccessible } from '../support/accessibility.ts'
import { nextEvent, productUrl, showSignedOut } from '../support/page.ts'
import { field, heading, press, submit } from './forms.ts'

describe('sonde-login', () => {
  it('names what is missing, and puts the focus on it', async () => {
    const login = await showSignedOut('<sonde-login></sonde-login>')
    await expectAccessible(login)
    await submit(login, { Email: 'admin' })
    await within(login).findByText('Please enter a valid email')
    await within(login).findByText('Please enter a password')
    expect(document.activeElement === (await field(login, 'Email'))).to.equal(true)
    await expectAccessible(login)
  })

  it('shows a refusal and keeps what was typed', async () => {
    const login = await showSignedOut('<sonde-login></sonde-login>')
    await submit(login, { Email: 'nobody@example.com', Password: 'wrong-1' })
    expect((await findByShadowRole(login, 'alert')).textContent).to.match(/password/i)
    expect((await field(login, 'Email')).value).to.equal('nobody@example.com')
    await expectAccessible(login)
  })

  it('signs in, announces the referrer, shows who is signed in, and signs out', async () => {
    const { email, password } = await newAccount(productUrl)
    const login = await showSignedOut('<sonde-login referrer="/start#top"></sonde-login>')
    const move = nextEvent(login, 'sonde-navigate')
    await submit(login, { Email: email, Password: password })
    expect((await move).detail.to).to.equal('/start#top')
    await findByShadowText(login, email)
    expect(login.parentElement.session.$user.get().keepLogin).to.equal(false)
    await expectAccessible(login)
    await press(login, 'Sign out')
    expect((await field(login, 'Password')).value).to.equal('')
  })

  it('keeps the person signed in when asked', async () => {
    const { email, password } = await newAccount(productUrl)
    const login = await showSignedOut('<sonde-login></sonde-login>')
    ;(await field(login, 'Keep me signed in')).click()
    await submit(login, { Email: email, Password: password })
    await heading(login, 'You are signed in')
    expect(login.parentElement.session.$user.get().keepLogin).to.equal(true)
  })

  it('reveals the password on request', async () => {
    const login = await showSignedOut('<sonde-login></sonde-login>')
    const password = await field(login, 'Password')
    expect(password.type).to.equal('password')
    await press(login, 'Show password')
    await waitFor(() => expect(password.type).to.equal('text'))
  })

  it('hides the promo in a container of 768 px or less', async () => {
    const login = await showSignedOut('<sonde-login style="width: 769px"></sonde-login>')
    const promo = await findByShadowText(login, 'Introducing Incidents')
    expect(promo.checkVisibility()).to.equal(true)
    login.style.width = '768px'
    expect(promo.checkVisibility()).to.equal(false)
  })

  it('takes its accent from an ancestor', async () => {
    const login = await showSignedOut('<sonde-login></sonde-login>')
    login.parentElement.style.setProperty('--sonde-accent', 'rgb(0, 90, 90)')
    const button = await within(login).findByRole('button', { name: 'Sign in' })
    await waitFor(() => expect(getComputedStyle(button).backgroundColor).to.equal('rgb(0, 90, 90)'))
  })

  it('moves to sign-up by itself, and takes the focus along', async () => {
    const login = await showSignedOut('<sonde-login></sonde-login>')
    await press(login, 'Sign up')
    const title = await heading(login, 'Create your account')
    expect(login.getAttribute('view')).to.equal('sign-up')
    await waitFor(() => expect(login.shadowRoot.activeElement === title).to.equal(true))
  })

  it('stays when the host takes the move over', async () => {
    const login = await showSignedOut('<sonde-login></sonde-login>')
    login.addEventListener('sonde-navigate', (event: Event) => event.preventDefault())
    const move = nextEvent(login, 'sonde-navigate')
    await press(login, 'Sign up')
    expect((await move).detail.to).to.equal('/account/sign-up')
    expect(login.view).to.equal('password')
  })

  it('speaks Spanish', async () => {
    const login = await showSignedOut('<sonde-login lang="es"></sonde-login>')
    expect((await field(login, 'Correo electrónico')).name).to.equal('email')
  })
})
