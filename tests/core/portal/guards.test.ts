import { describe, expect, it } from 'vitest'
import { admit, localPathOf } from '../../../demo/portal/guards.ts'

const member = { uid: 1, role: 'user', show_tutorial: false, isMsp: false }
const newcomer = { ...member, role: 'admin', show_tutorial: true }
const technician = { ...newcomer, isMsp: true }

function visit(path, user?, referrer?) {
  const admitted = admit({ url: new URL(`https://sonde.example${path}`), user, referrer })
  return { ...admitted, path: localPathOf(admitted.url), tag: admitted.match?.route.tag }
}

describe('a signed-out visitor', () => {
  it.each([
    ['/account/login', 'sonde-login'],
    ['/account/sign-up', 'sonde-sign-up'],
    ['/account/sign-up/success', 'sonde-sign-up'],
  ])('sees %s', (path, tag) => {
    expect(visit(path)).toMatchObject({ path, tag })
  })

  it('goes from any other /account path to the login', () => {
    expect(visit('/account/login/nothing').path).toBe('/account/login')
    expect(visit('/account').path).toBe('/account/login')
  })

  it('goes from a signed-in page to the login, which keeps the path and its hash', () => {
    expect(visit('/dashboard?period=today#timeline')).toMatchObject({
      path: '/account/login',
      referrer: '/dashboard?period=today#timeline',
    })
  })

  it('never gets a referrer that names another host', () => {
    expect(visit('//other.example/page').referrer).toBe('/other.example/page')
  })
})

describe('a signed-in user', () => {
  it('goes from a public page to the dashboard', () => {
    expect(visit('/account/login', member)).toMatchObject({
      path: '/dashboard',
      tag: 'sonde-dashboard',
    })
  })

  it('goes from the login to the referrer', () => {
    expect(visit('/account/login', member, '/dashboard#timeline').path).toBe('/dashboard#timeline')
  })

  it('stays on a path that has no page, which is then not found', () => {
    expect(visit('/nothing', member)).toMatchObject({ path: '/nothing', match: undefined })
  })

  it('cannot open /start once the tutorial flag is cleared', () => {
    expect(visit('/start', member).path).toBe('/dashboard')
  })
})

describe('the tutorial flag', () => {
  it.each(['/', '/dashboard', '/account/login', '/nothing'])('sends %s to /start', (path) => {
    expect(visit(path, newcomer)).toMatchObject({ path: '/start', tag: 'sonde-collector-wizard' })
  })

  it.each(['/start/gateways', '/aws-confirmation'])('leaves %s alone', (path) => {
    expect(visit(path, newcomer).path).toBe(path)
  })

  it('does not hold an MSP user, who cannot open the questionnaire', () => {
    expect(visit('/dashboard', technician).path).toBe('/dashboard')
    expect(visit('/start', technician).path).toBe('/dashboard')
  })
})
