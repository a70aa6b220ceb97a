import { expect } from 'vitest'
import { installCensus } from './census.ts'
import { settle, type Stage } from './stage.ts'

/** Most mounts are cut short while their calls are held. The first and the last load everything. */
async function mountRepeatedly(html: string) {
  const holder = document.body.appendChild(document.createElement('div'))
  const mounted: WeakRef<Element>[] = (window.mounted = [])
  for (let round = 1; round <= 200; round++) {
    const isWhole = round === 1 || round === 200
    window.holdsCalls = !isWhole
    holder.hidden = !isWhole
    holder.innerHTML = html
    const elements = [...holder.children]
    mounted.push(...elements.map((element) => new WeakRef(element)))
    if (isWhole) {
      await probe.settle(elements)
      while (probe.find(holder, '[role=slider]').length < 2) await probe.frame()
      window.busiest = census()
    } else if (round % 10 === 0) {
      while (!elements.every(probe.rootOf)) await probe.frame()
    } else {
      await new Promise((resolve) => setTimeout(resolve))
    }
    holder.replaceChildren()
    // Or the next mount would share what the last one has loaded, or is still waiting for.
    if (round === 1 || round === 199) while (elements.some(probe.rootOf)) await probe.frame()
  }
}

export async function leavesNothingBehind(stage: Stage, tags: string[]) {
  const { page, exceptions } = await stage.open([], {
    before: (page) => page.addInitScript(installCensus),
  })
  await page.waitForFunction(
    () => document.querySelector('#admin').session?.$status.get() === 'signed-in',
  )
  await page.waitForFunction(
    () => document.querySelector('#manager').session?.$status.get() === 'signed-in',
  )
  await settle(page)
  const count = () => page.evaluate(() => census())
  const beyond = async (allowed: Record<string, number>) => {
    const counts = Object.entries(await count()).filter(
      ([kind, alive]) => alive > (allowed[kind] ?? 0),
    )
    return (
      counts.length > 0 && `${counts.join(' ')} (${await page.evaluate(() => census.detail())})`
    )
  }
  // A store lets go a second after its last read, and then so do the stores that it reads.
  await page.evaluate(async () => {
    for (let depth = 0; depth < 4; depth++) await new Promise((done) => setTimeout(done, 1050))
  })
  const withSessions = await count()

  await page.evaluate(mountRepeatedly, stage.markup(tags))
  const busiest = await page.evaluate(() => window.busiest)
  for (const kind of ['listeners', 'timers', 'observers', 'charts']) {
    expect(busiest[kind], kind).toBeGreaterThan(withSessions[kind])
  }
  expect(busiest.sockets).toBe(1)
  await expect.poll(() => beyond(withSessions)).toBe(false)

  // The browser and React may each remember the last few nodes that they dealt with.
  const retained = async () => {
    await page.requestGC()
    return page.evaluate(() => window.mounted.filter((element) => element.deref()).length)
  }
  await expect.poll(retained).toBeLessThanOrEqual(tags.length)

  const pageOwn = await stage.partner.open('', {
    before: (page) => page.addInitScript(installCensus),
  })
  // The first wait installs Playwright's own listeners and observer, as it has on the other page.
  await pageOwn.page.waitForFunction(() => true)
  const own = await pageOwn.page.evaluate(() => census())
  await page.evaluate(() => document.body.replaceChildren())
  // React keeps one `selectionchange` listener on the document, for all of its roots.
  await expect.poll(() => beyond({ ...own, listeners: own.listeners + 1 })).toBe(false)
  expect(exceptions).toEqual([])
}
