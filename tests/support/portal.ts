import type { Locator, Page } from 'playwright-core'

export const PASSWORD = 'correct-horse-7'

export async function signUp(page: Page, url: string, email: string) {
  await page.goto(`${url}/account/sign-up`)
  await page.getByLabel('Name', { exact: true }).fill('Test Admin')
  await page.getByLabel('Company name').fill('Example Company')
  await page.getByLabel('Email').fill(email)
  await page.getByLabel('Password', { exact: true }).fill(PASSWORD)
  await page.getByRole('button', { name: 'Create account' }).click()
}

export async function signIn(page: Page | Locator, email: string, password = PASSWORD) {
  await page.getByLabel('Email').fill(email)
  await page.getByLabel('Password', { exact: true }).fill(password)
  await page.getByRole('button', { name: 'Sign in', exact: true }).click()
}

/** The rows of the timeline's table, each by column name. The last is the total. */
export async function timelineRows(page: Page | Locator) {
  const table = page.getByRole('table', { name: 'Threats over time' })
  const toggle = page.getByRole('button', { name: 'Show as table' })
  await table.or(toggle).first().waitFor()
  if (!(await table.isVisible())) await toggle.click()
  const [header, ...rows] = await table.evaluate((found: HTMLTableElement) =>
    [...found.rows].map((row) => [...row.cells].map((cell) => cell.textContent!.trim())),
  )
  return rows.map((cells) => Object.fromEntries(header!.map((name, at) => [name, cells[at]])))
}

export async function timelineTotals(page: Page) {
  return (await timelineRows(page)).at(-1)
}
