import { within } from '@testing-library/dom'
import { findByShadowRole } from 'shadow-dom-testing-library'

export async function field(element: HTMLElement, label: string) {
  return within(element).findByLabelText<HTMLInputElement>(label, { selector: 'input' })
}

/** Fills fields by their labels, and submits their form. */
export async function submit(element: HTMLElement, values: Record<string, string>) {
  for (const [label, value] of Object.entries(values)) (await field(element, label)).value = value
  element.querySelector<HTMLButtonElement>('button[type=submit]')!.click()
}

export async function press(element: HTMLElement, name: string) {
  const button = await findByShadowRole(element, 'button', { name })
  button.focus()
  button.click()
}

export function heading(element: HTMLElement, name: string) {
  return findByShadowRole(element, 'heading', { name })
}
