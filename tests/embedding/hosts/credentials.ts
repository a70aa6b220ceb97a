import { expect } from 'vitest'
import { newAccount } from '../../support/new-account.ts'
import { settle, type Stage } from './stage.ts'

export async function areInRealForms(stage: Stage, tags: string[]) {
  const { page } = await stage.show(tags, { everyView: true })
  await page.locator('sonde-profile').getByRole('button', { name: 'Change password' }).click()
  await page.locator('sonde-second-factor').getByRole('button', { name: 'Set up' }).click()
  await page.locator('sonde-profile').getByLabel('Current password').waitFor()
  await page.locator('sonde-second-factor [type=password]').waitFor()
  await settle(page)

  const fields = await page.evaluate(() =>
    probe.tested().flatMap((element) =>
      probe.find(element, '[type=password], [autocomplete~=username]').map((field) => ({
        found: `${element.localName} ${field.autocomplete}`,
        isNamed: /username|(current|new)-password/.test(field.autocomplete),
        isInDocument: [...document.forms].includes(field.form),
        isLabelled: field.hidden || field.labels.length === 1,
        hasButton: field.form?.querySelectorAll('button[type=submit]').length === 1,
      })),
    ),
  )
  expect(fields.filter((field) => Object.values(field).includes(false))).toEqual([])
  expect(fields.map(({ found }) => found)).toEqual(
    expect.arrayContaining([
      'sonde-login username',
      'sonde-login current-password',
      'sonde-sign-up username',
      'sonde-sign-up new-password',
      'sonde-profile current-password',
      'sonde-profile new-password',
      'sonde-second-factor current-password',
    ]),
  )
}

export async function submitSignsIn(stage: Stage) {
  const account = await newAccount(stage.partner.product.url)
  const { page } = await stage.show(['sonde-login'])
  const outerSubmits = await page.evaluateHandle(async ({ email, password }) => {
    const submits = []
    const outer = document.body.appendChild(document.createElement('form'))
    outer.addEventListener('submit', (event) => submits.push(event.type))
    outer.append(...probe.tested())
    const field = document.querySelector('[type=password]')
    field.value = password
    document.querySelector('[autocomplete~=username]').value = email
    field.form.submit()
    return submits
  }, account)
  await page.getByRole('button', { name: 'Sign out' }).waitFor()
  expect(await outerSubmits.jsonValue()).toEqual([])
}
