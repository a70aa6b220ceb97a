async function callBackEnd(path, method = 'GET') {
  const response = await fetch(path, { method })
  if (response.status === 401) location.assign('/sign-in')
  if (!response.ok) throw new Error(`${path} answered ${response.status}`)
  return response.json()
}

// Sonde calls this at the start and whenever a session needs renewing. A token works once.
async function getToken({ company }) {
  const { msp_auth_token } = await callBackEnd(`/customers/${company}/sonde-token`, 'POST')
  return msp_auth_token
}

function columnFor({ uuid, name, external_id }) {
  const column = document.importNode(document.querySelector('#customer').content, true)
  column.querySelector('section').setAttribute('aria-label', name)
  column.querySelector('h2').textContent = name
  column.querySelector('.account').textContent = external_id
  Object.assign(column.querySelector('sonde-session'), { company: uuid, getToken })
  return column
}

document.querySelector('#period').addEventListener('change', ({ target }) => {
  for (const panel of document.querySelectorAll('[period]')) {
    panel.setAttribute('period', target.value)
  }
})

try {
  const customers = await callBackEnd('/customers')
  document.querySelector('#customers').append(...customers.map(columnFor))
} catch {
  document.querySelector('#error').textContent =
    'Your customers could not be loaded. Reload the page.'
}
