// Only type-checked, against the built package and React 18's types.
import { createRef } from 'react'
import type { SondeSessionElement } from 'sonde-elements'
import type { Session } from 'sonde-elements/core'
import 'sonde-elements/login'
import 'sonde-elements/react'

const login = document.createElement('sonde-login')
login.view = 'recover'
// @ts-expect-error -- not one of its views
login.view = 'nowhere'
login.addEventListener('sonde-signed-in', ({ detail }) => detail.user.email.toLowerCase())
document.addEventListener('sonde-action', ({ detail }) => detail.id.toLowerCase())
// @ts-expect-error -- not in that event's detail
login.addEventListener('sonde-navigate', ({ detail }) => detail.user)

const element = document.createElement('sonde-session')
element.getToken = async ({ company }) => `token for ${company}`
export const session: Session = await element.getSession()
// @ts-expect-error -- read-only
element.session = session

export const accepted = (
  <sonde-session api-base="https://sonde.example" ref={createRef<SondeSessionElement>()}>
    <sonde-login layout="card" theme="dark" class="narrow" style={{ width: 400 }} key="login" />
  </sonde-session>
)

export const refused = [
  // @ts-expect-error -- not one of its layouts
  <sonde-login layout="wide" />,
  // @ts-expect-error -- React 18 would write the function into an attribute
  <sonde-session getToken={() => 'token'} />,
  // @ts-expect-error -- React 18 would never call it
  <sonde-login onsonde-ready={() => {}} />,
  // @ts-expect-error -- React 18 would write an attribute named classname
  <sonde-login className="narrow" />,
]
