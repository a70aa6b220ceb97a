import { waitFor } from '@testing-library/dom'
import { expect } from 'chai'
import { listIncidents } from '../../../src/contract/api/incidents.ts'
import { listMachines } from '../../../src/contract/api/machines.ts'
import { loadSample } from '../../../src/contract/api/sample.ts'
import { audit } from '../support/audit.ts'
import { dialogsOf, find, nameOf } from '../support/dialogs.ts'
import { controlNetwork, type Condition } from '../support/network.ts'
import { drawn, drawnNodes, ready, show, showSupervised, signedInScope } from '../support/page.ts'
import { saveOneOfEach } from '../support/saved-data.ts'

/** Tags that have something to show without asking the server. Any other must show every state. */
const LOAD_NOTHING = [
  'sonde-activation-card',
  'sonde-assistant',
  'sonde-company-banner',
  'sonde-login',
  'sonde-notification-card',
  'sonde-sign-up',
]

const SEARCH = 'destination=example.com'
const WAITING = '[aria-busy=true], [part~=skeleton]'
const CREDENTIALS = /^<sonde-(login|sign-up)/
/** Their buttons lead from view to view, and each view is checked by its attribute. */
const FORMS = /^<sonde-(login|sign-up|activation-card|collector-wizard view)/

const WIZARD = '<sonde-collector-wizard></sonde-collector-wizard>'
const EVERY_TAG = drawn.map(({ tag }) => `<${tag}></${tag}>`)
const FOR_MANAGERS = EVERY_TAG.filter((html) => /^<sonde-(customer|brand|technicians)/.test(html))
const OTHER_VIEWS = drawn.flatMap(({ tag, attributes }) =>
  ((attributes?.view ?? []) as string[]).slice(1).map((view) => `<${tag} view="${view}"></${tag}>`),
)

const expectNone = (found: string[]) => expect(found.length, `\n${found.join('\n')}\n`).to.equal(0)

describe('every state of every element', function () {
  this.timeout(480_000)
  const network = controlNetwork()
  const scopes = { nobody: crypto.randomUUID() as string, empty: '', sample: '', manager: '' }
  let incidentId: string
  let machineId: string

  before(async () => {
    scopes.empty = (await signedInScope()).scope
    scopes.sample = (await signedInScope()).scope
    scopes.manager = (await signedInScope(await (await fetch('/manager-account')).json())).scope
    const session = await (await enter(scopes.sample)).getSession()
    await session.call(loadSample)
    await saveOneOfEach(session)
    const [, incidents] = await session.call(listIncidents, { body: {} })
    incidentId = incidents[0].id
    machineId = (await session.call(listMachines, { query: {} }))[1][0].id
    document.body.replaceChildren()
  })

  async function enter(scope: string) {
    const element = show(`<sonde-session scope="${scope}"></sonde-session>`)
    const { $status } = await element.getSession()
    const expected = scope === scopes.nobody ? 'signed-out' : 'signed-in'
    await waitFor(() => expect($status.get()).to.equal(expected))
    return element
  }

  /** Resolves once nothing has been asked for or awaited for a few frames. */
  async function settle(part: Element) {
    let calmFrames = 0
    const waiting = () => find(part, WAITING)
    const giveUp = Date.now() + 60_000
    while (calmFrames < 3) {
      await new Promise(requestAnimationFrame)
      const isBusy = network.pending > 0 || (network.condition !== 'held' && waiting().length > 0)
      calmFrames = isBusy ? 0 : calmFrames + 1
      if (Date.now() > giveUp)
        throw new Error(
          `Still loading: ${waiting().map((one) => one.parentElement?.outerHTML.slice(0, 300))}`,
        )
    }
  }

  async function fill(session: HTMLElement, markup: string[]) {
    session.innerHTML = markup.join('')
    session.querySelector('sonde-search')?.setAttribute('filter', SEARCH)
    session.querySelector('sonde-incident')?.setAttribute('incident-id', incidentId)
    session.querySelector('sonde-machine')?.setAttribute('machine-id', machineId)
    await Promise.all([...session.children].map(ready))
    await settle(session)
  }

  async function showAll(scope: string, markup: string[], condition: Condition = 'working') {
    const session = await enter(scope)
    network.condition = condition
    await fill(session, markup)
    return session
  }

  /** The tags that load something and yet do not pass `check`. */
  function lacking(session: Element, what: string, check: (element: Element) => boolean) {
    return [...session.children]
      .filter((element) => !LOAD_NOTHING.includes(element.localName) && !check(element))
      .map((element) => `${element.localName} lacks ${what}`)
  }

  const has = (selector: string) => (element: Element) => find(element, selector).length > 0
  const forAdmins = EVERY_TAG.filter((html) => !FOR_MANAGERS.includes(html))
  const offersRetry = (element: Element) =>
    find(element, 'button').map(nameOf).includes('Try again')
  const claimsNothing = (element: Element) =>
    !drawnNodes(element).some(
      (node) => node.childElementCount === 0 && /^(0\b|No |Nothing )/.test(node.textContent),
    )

  it('says so when signed out, in every view', async () => {
    const session = await showAll(scopes.nobody, EVERY_TAG)
    const found = [
      ...lacking(session, 'a signed-out notice', has('[part~=signed-out]')),
      ...lacking(session, 'silence about its figures', claimsNothing),
    ]
    session.insertAdjacentHTML(
      'beforeend',
      OTHER_VIEWS.filter((html) => CREDENTIALS.test(html)).join(''),
    )
    await Promise.all([...session.children].map(ready))
    await settle(session)
    expectNone([...found, ...(await audit(session))])
  })

  it('shows that it is loading while replies are held', async () => {
    const session = await showAll(scopes.sample, forAdmins, 'held')
    expectNone([
      ...lacking(session, 'a sign of loading', has('[aria-busy=true]')),
      ...lacking(session, 'silence about its figures', claimsNothing),
      ...(await audit(session)),
    ])
  })

  async function failAndRecover(scope: string, markup: string[], condition: Condition) {
    const session = await showAll(scope, markup, condition)
    expectNone([
      ...lacking(session, 'a retry', offersRetry),
      ...lacking(session, 'silence about its figures', claimsNothing),
      // The two conditions differ by one sentence.
      ...(condition === 'failing' ? await audit(session) : []),
    ])

    network.condition = 'working'
    for (const button of find(session, 'button')) {
      if (nameOf(button) === 'Try again') (button as HTMLElement).click()
    }
    await settle(session)
    await waitFor(() => expectNone(lacking(session, 'its data', (one) => !offersRetry(one))))
    session.remove()
  }

  for (const condition of ['failing', 'dropped'] as const) {
    it(`offers a retry and never draws zero when calls are ${condition}`, async () => {
      // Once it finds traffic, the wizard ends the user's tutorial and has nothing more to load.
      const others = forAdmins.filter((html) => html !== WIZARD)
      await failAndRecover(scopes.sample, others, condition)
      await failAndRecover(scopes.empty, [WIZARD], condition)
    })
  }

  it('is accessible for an empty company', async () => {
    const markup = EVERY_TAG.filter((html) => !/^<sonde-(incident|machine)>/.test(html))
    expectNone(await audit(await showAll(scopes.empty, markup)))
  })

  it('is accessible with the sample week, in every view', async () => {
    const views = OTHER_VIEWS.filter((html) => !CREDENTIALS.test(html))
    expectNone(await audit(await showAll(scopes.sample, [...EVERY_TAG, ...views])))
  })

  it('is accessible for a manager of customers, and fails visibly', async () => {
    const working = await showAll(scopes.manager, FOR_MANAGERS)
    expectNone(await audit(working))
    working.remove()
    expectNone(
      lacking(await showAll(scopes.manager, FOR_MANAGERS, 'failing'), 'a retry', offersRetry),
    )
  })

  it('is accessible in each dialog that a button opens', async () => {
    const opened = new Set<string>()
    const found: string[] = []
    async function open(session: HTMLElement, markup: string[]) {
      network.condition = 'read-only'
      for (const html of markup) {
        await fill(session, [html])
        for await (const dialog of dialogsOf(session, opened)) {
          // A button that was pressed earlier stays busy, since its call is held.
          await settle(dialog)
          found.push(...(await audit(session, dialog)))
        }
      }
      session.remove()
      network.condition = 'working'
    }

    const views = OTHER_VIEWS.filter((html) => !FORMS.test(html))
    await open(await enter(scopes.sample), [
      ...EVERY_TAG.filter((html) => !FORMS.test(html)),
      ...views,
    ])
    await open(await enter(scopes.manager), FOR_MANAGERS)
    const banner = await showSupervised('<sonde-company-banner></sonde-company-banner>')
    await waitFor(() => expect(has('[part~=banner]')(banner)).to.equal(true))
    found.push(...(await audit(banner.parentElement)))
    await open(banner.parentElement, [banner.outerHTML])

    expectNone(found)
    expect([...opened]).to.include.members([
      'Add label',
      'Add a customer',
      'Add collector',
      'Filter by label',
      'Detailed view',
      'Delete Servers?',
      'Edit collector',
      'Edit machine',
      'Rename site',
      'Edit Tickets',
    ])
  })

  async function auditDialog(session: HTMLElement, title: string) {
    const dialog = await waitFor(() => {
      const [open] = find(session, 'dialog[open]')
      expect(open?.querySelector('h2').textContent).to.equal(title)
      return open
    })
    await settle(session)
    expectNone(await audit(session, dialog))
  }

  it('is accessible in the company switcher', async () => {
    const session = await showAll(scopes.manager, ['<sonde-company-banner></sonde-company-banner>'])
    find(session, 'button[aria-haspopup=dialog]')[0].click()
    await auditDialog(session, 'Switch customer')
  })

  it('is accessible in the idle warning', async () => {
    const { scope } = await signedInScope()
    const { now } = Date
    Date.now = () => now() + 28 * 60_000
    try {
      await auditDialog(
        await showAll(scope, ['<sonde-labels></sonde-labels>']),
        'Are you still there?',
      )
    } finally {
      Date.now = now
    }
  })
})
