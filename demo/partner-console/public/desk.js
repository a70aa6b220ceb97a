const menu = document.querySelector('nav')
const pages = [...document.querySelectorAll('[data-page]')]

function show() {
  const asked = pages.find(({ dataset }) => location.hash === `#${dataset.page}`)
  const name = menu.hidden ? 'account' : (asked?.dataset.page ?? 'queue')
  for (const page of pages) page.hidden = page.dataset.page !== name
  for (const link of menu.children) link.ariaCurrent = link.hash === `#${name}` ? 'page' : null
}

addEventListener('hashchange', show)

// The desk has a page for the dashboard. Whatever else is asked for, the elements show themselves.
document.addEventListener('sonde-navigate', (event) => {
  if (event.detail.to !== '/dashboard') return
  event.preventDefault()
  location.hash = 'dashboard'
})

await customElements.whenDefined('sonde-session')
const session = await document.querySelector('sonde-session').getSession()
history.replaceState(history.state, '', session.consumeUrl(location.href))
session.$status.subscribe((status) => {
  menu.hidden = status !== 'signed-in'
  show()
})
