import { useState } from 'react'
import type {} from 'sonde-elements/react'

export default function App({ api }: { api: string }) {
  const [heard, setHeard] = useState('nothing')
  return (
    <sonde-session api-base={api} onsonde-signed-in={(event) => setHeard(event.detail.user.email)}>
      <sonde-login layout="card" />
      <sonde-notification-card
        notification-id="card-7"
        heading="From the app"
        button="Acknowledge"
        badges={[{ label: `Badge for ${heard}`, tone: 'info' }]}
        onsonde-action={(event) => setHeard(event.detail.id)}
      />
    </sonde-session>
  )
}
