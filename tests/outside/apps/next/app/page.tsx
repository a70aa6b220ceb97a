import { SondeLogin, SondeSession } from 'sonde-elements/react'

// A server component, which can pass anything but functions.
export default function Page() {
  return (
    <SondeSession apiBase={process.env.SONDE_URL} messages={{ en: { Email: 'Work address' } }}>
      <SondeLogin layout="card" />
    </SondeSession>
  )
}
