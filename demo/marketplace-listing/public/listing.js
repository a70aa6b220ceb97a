// A purchase, a mailed link and single sign-on all come back with a secret in the address.
await customElements.whenDefined('sonde-session')
const session = await document.querySelector('sonde-session').getSession()
history.replaceState(null, '', session.consumeUrl(location.href))
