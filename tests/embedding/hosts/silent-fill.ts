import { expect } from 'vitest'
import type { Stage } from './stage.ts'

/** Fills and submits each form, those in dialogs too. Gives the calls that held what was filled in. */
async function submitEveryForm(isTyped: boolean) {
  const VALUES: [RegExp, string][] = [
    [/password/i, 'filled-horse-12'],
    [/email|recipients/i, 'filled@example.test'],
    [/url|origin/i, 'https://filled.example'],
    [/addresses|ranges|endpoint/i, '10.99.99.1'],
    [/./, 'filled.example'],
  ]
  const sent: string[] = []

  async function submit(form, element) {
    const fields = probe.fields(form)
    if (fields.length === 0) return
    const before = probe.calls.length
    for (const field of fields) {
      const [, value] = VALUES.find(([kind]) => kind.test(`${field.type} ${probe.nameOf(field)}`))
      // Through the prototype, as an extension does: it does not see what React adds to the node.
      Reflect.set(Object.getPrototypeOf(field), 'value', value, field)
      if (isTyped) field.dispatchEvent(new Event('input', { bubbles: true, composed: true }))
      await null
    }
    form.requestSubmit()
    await probe.settle([element])
    const calls = probe.calls.slice(before).filter((call) => /filled|10\.99\.99/.test(call))
    for (const call of new Set(calls)) sent.push(`${element.localName} ${call}`)
  }

  probe.refusesWrites = true
  addEventListener('sonde-navigate', (event) => event.preventDefault())
  const elements = probe.tested()
  for (const element of elements) element.hidden = true
  for (const element of elements) {
    element.hidden = false
    for (const form of probe.find(element, 'form')) await submit(form, element)
    const hasOnlyViews = element.querySelector('form') || element.localName.endsWith('wizard')
    for await (const { dialog } of hasOnlyViews ? [] : probe.dialogs(element)) {
      for (const form of probe.find(dialog, 'form')) await submit(form, element)
      dialog.close()
    }
    element.remove()
  }
  return sent
}

export async function sendsWhatIsShown(stage: Stage, tags: string[]) {
  const [typed, silent] = await Promise.all(
    [true, false].map(async (isTyped) => {
      const { page } = await stage.show(tags, { everyView: true })
      return page.evaluate(submitEveryForm, isTyped)
    }),
  )
  expect(silent).toEqual(typed)
  expect(typed.map((call) => call.split(' ')[0].replace('sonde-', ''))).toEqual(
    expect.arrayContaining(
      `assistant collector-wizard company-settings customers incident intelligence labels login
      profile search sign-up sso-settings users`.split(/\s+/),
    ),
  )
}
