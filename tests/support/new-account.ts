/** Signs up a company over HTTP, from Node or from a page. */
export async function newAccount(productUrl: string, companyName = 'Test Company') {
  const account = { email: `admin-${crypto.randomUUID()}@example.com`, password: 'correct-horse-1' }
  const response = await fetch(`${productUrl}/api/v1/users`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ ...account, name: 'Test Admin', company_name: companyName }),
  })
  if (!response.ok) throw new Error(`Sign-up failed: ${await response.text()}`)
  const { company } = await response.json()
  return { ...account, company: company as { id: number; uuid: string } }
}

export type Account = Awaited<ReturnType<typeof newAccount>>
