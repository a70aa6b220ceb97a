import { expect } from 'vitest'
import { rotateCollectorKey, updateCompany } from '../../../src/contract/api/company-settings.ts'
import { createAccount } from '../../support/api.ts'
import { submitLogin } from '../../support/partner-page.ts'
import { timelineRows } from '../../support/portal.ts'
import type { Stage } from './stage.ts'
import { markupOf } from './tags.ts'

const HOUR = 3_600_000
const BOXES = ['', 'display: none', 'width: 0; height: 0; overflow: hidden']
const hours = (first: number, last: number) =>
  Array.from({ length: last - first + 1 }, (_, at) => `${String(first + at).padStart(2, '0')}:00`)

/** Days in Madrid. */
const CLOCK_CHANGES = [
  {
    date: '2025-03-30',
    start: Date.parse('2025-03-30T00:00+01:00'),
    labels: [...hours(0, 1), ...hours(3, 23)].map((hour) => `Mar 30, 2025 ${hour}`),
  },
  {
    date: '2025-10-26',
    start: Date.parse('2025-10-26T00:00+02:00'),
    labels: [...hours(0, 1), '02:00 GMT+2', '02:00 GMT+1', ...hours(3, 23)].map(
      (hour) => `Oct 26, 2025 ${hour}`,
    ),
  },
]

export async function drawsOnceRevealed(stage: Stage, tags: string[]) {
  const around = (elements: string) =>
    BOXES.map((style) => `<section style="${style}">${elements}</section>`).join('')
  const { page } = await stage.open(tags, { around })
  const boxes = await page.locator('body > section').all()
  for (const box of boxes) {
    await expect.poll(() => box.locator('[part~=chart]:has(canvas)').count()).toBe(tags.length)
  }
  for (const box of boxes) await box.evaluate((one) => one.removeAttribute('style'))

  const picturesIn = (box) =>
    probe.find(box, 'canvas').map((canvas) => {
      if (canvas.width * canvas.height === 0) return { inked: 0, sum: 0 }
      const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height)
      let [inked, sum] = [0, 0]
      new Uint32Array(data.buffer).forEach((pixel) => {
        if (pixel) inked++
        sum = (sum * 31 + pixel) | 0
      })
      return { inked, sum }
    })
  await expect
    .poll(async () => {
      const [shown, ...revealed] = await Promise.all(boxes.map((box) => box.evaluate(picturesIn)))
      expect(shown.some(({ inked }) => inked > 5000)).toBe(true)
      expect(revealed).toEqual([shown, shown])
      return true
    })
    .toBe(true)
}

export async function hasEachHourOnce({ partner }: Stage, tags: string[]) {
  const { url } = partner.product
  const account = await createAccount(url)
  await account.call(updateCompany, { body: { company: { time_zone: 'Europe/Madrid' } } })
  const key = (await account.call(rotateCollectorKey)).custom_collector_api_key
  const post = async (path: string, bearer: string, body: object) => {
    const headers = { authorization: `Bearer ${bearer}`, 'content-type': 'application/json' }
    return (
      await fetch(`${url}/api/v1${path}`, { method: 'POST', headers, body: JSON.stringify(body) })
    ).json()
  }
  const collector = { name: 'Resolver', source: 'dns-queries' }
  const { id } = await post(`/companies/${account.company.id}/collectors`, account.token, {
    collector,
  })
  // The first hour of a day has one query, the second two, and so on.
  const queries = CLOCK_CHANGES.flatMap(({ start, labels }) =>
    labels.flatMap((_, hour) =>
      Array.from({ length: hour + 1 }, (_, second) => ({
        timestamp: start + hour * HOUR + second * 1000,
        client_ip: '10.0.0.7',
        name: 'www.example.com',
      })),
    ),
  )
  expect(await post(`/collectors/${id}/dns/queries`, key, queries)).toMatchObject({ rejected: 0 })

  const { page } = await partner.open(markupOf(['sonde-login', ...tags]), {
    options: { timezoneId: 'America/Los_Angeles' },
  })
  await submitLogin(page, account)
  for (const { date, labels } of CLOCK_CHANGES) {
    for (const tag of tags) {
      const element = page.locator(`body > ${tag}`)
      await element.evaluate((one, period) => (one.period = period), `${date}/${date}`)
      const shown = async () =>
        (await timelineRows(element)).slice(0, -1).map((row) => [row.Time, row['All Traffic']])
      await expect.poll(shown).toEqual(labels.map((label, hour) => [label, String(hour + 1)]))
    }
  }
}
