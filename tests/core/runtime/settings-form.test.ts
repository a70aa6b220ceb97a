import { expect, onTestFinished, test, vi } from 'vitest'
import { createSession } from '../../../src/core/index.ts'
import { createSettingsForm } from '../../../src/core/runtime/forms/settings-form.ts'
import { createProfile } from '../../support/core-environment.ts'

test('a form stops saying that it is saved ten seconds after its last save', async () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const session = createSession({ environment: createProfile().openTab() })
  const form = createSettingsForm(session, { rules: { name: null }, save: async () => {} })
  await form.submit({ name: 'a' })
  vi.advanceTimersByTime(6000)
  await form.submit({ name: 'b' })
  vi.advanceTimersByTime(6000)
  expect(form.$draft.get().saved).toBe(true)
  vi.advanceTimersByTime(4000)
  expect(form.$draft.get().saved).toBe(false)
})
