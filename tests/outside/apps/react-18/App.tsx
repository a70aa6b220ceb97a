import { useEffect, useRef, useState } from 'react'
import type {} from 'sonde-elements/react'

// React 18 passes only attributes to a custom element: properties and events go through a ref.
export default function App({ api }: { api: string }) {
  const [heard, setHeard] = useState('nothing')
  const session = useRef<HTMLElementTagNameMap['sonde-session']>(null)
  const card = useRef<HTMLElementTagNameMap['sonde-notification-card']>(null)

  useEffect(() => {
    const listening = new AbortController()
    const until = { signal: listening.signal }
    session.current?.addEventListener(
      'sonde-signed-in',
      (event) => setHeard(event.detail.user.email),
      until,
    )
    card.current?.addEventListener('sonde-action', (event) => setHeard(event.detail.id), until)
    return () => listening.abort()
  }, [])

  useEffect(() => {
    if (card.current) card.current.badges = [{ label: `Badge for ${heard}`, tone: 'info' }]
  }, [heard])

  return (
    <sonde-session ref={session} api-base={api}>
      <sonde-login layout="card" />
      <sonde-notification-card
        ref={card}
        notification-id="card-7"
        heading="From the app"
        button="Acknowledge"
      />
    </sonde-session>
  )
}
