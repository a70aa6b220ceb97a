'use client'

import { Suspense, useEffect, useRef, useState, version, type ReactNode } from 'react'
import type { SondeSessionElement } from 'sonde-elements'
import { SondeLogin, SondeNotificationCard, SondeSession, SondeStatus } from 'sonde-elements/react'

let isHeld = typeof location !== 'undefined' && location.search === '?late'

/** With `?late`, its children stay the server's markup until the page gets a `hydrate` event. */
function Gate({ children }: { children: ReactNode }) {
  if (!isHeld) return children
  throw new Promise((resolve) => addEventListener('hydrate', () => resolve((isHeld = false))))
}

function Customer({ api }: { api: string }) {
  const session = useRef<SondeSessionElement>(null)
  const [heard, setHeard] = useState<string[]>([])
  const [presses, setPresses] = useState(0)
  const hear = (text: string) => setHeard((before) => [...before, text])
  useEffect(() => hear(`ref ${typeof session.current?.getSession}`), [])

  return (
    <>
      <output>{[...heard].sort().join(', ')}</output>
      <SondeLogin id="late" onSondeReady={() => hear('login')} />
      <SondeSession
        ref={session}
        apiBase={api}
        getToken={async () => (await fetch('/token', { method: 'POST' })).text()}
        onSondeSignedIn={({ detail }) => hear(detail.user.name)}
      >
        <SondeStatus period="last-7-days" />
        <SondeNotificationCard
          notificationId="card-7"
          heading="From the app"
          button="Acknowledge"
          className="card"
          hidden={false}
          lang={presses ? undefined : 'en-GB'}
          badges={[{ label: `${presses} presses`, tone: 'info' }]}
          onSondeAction={presses < 2 ? () => setPresses(presses + 1) : undefined}
        />
      </SondeSession>
    </>
  )
}

export function Console({ api }: { api: string }) {
  return (
    <SondeSession apiBase={api}>
      <h1>React {parseInt(version)}</h1>
      <SondeLogin id="early" />
      <Suspense>
        <Gate>
          <Customer api={api} />
        </Gate>
      </Suspense>
    </SondeSession>
  )
}
