import { waitFor } from '@testing-library/dom'
import { expect } from 'chai'
import { showSignedOut } from './page.ts'

/** Resolves once an element that left the page now has been taken down. */
export async function afterTakeDown() {
  const witness = await showSignedOut('<sonde-notification-card></sonde-notification-card>')
  witness.remove()
  await waitFor(() => expect(witness.shadowRoot.querySelector('.sonde-root')).to.equal(null))
}
