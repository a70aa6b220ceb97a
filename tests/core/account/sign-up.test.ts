import { expect, test } from 'vitest'
import { createSignUp } from '../../../src/core/account/sign-up.ts'
import { registration } from '../../support/api.ts'
import { sessionBench } from '../../support/sessions.ts'

const bench = sessionBench()

test('a sign-up that ends signed out leaves no active session behind', async () => {
  expect(await createSignUp(bench.open()).submit(registration())).toBe(true)
  const { db } = bench.server.services
  expect(await db.selectFrom('sessions').select('jti').execute()).toEqual([])
})
