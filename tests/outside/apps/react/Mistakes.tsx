import type {} from 'sonde-elements/react'

export const mistakes = [
  // @ts-expect-error There is no such layout.
  <sonde-login layout="wide" />,
  // @ts-expect-error Badges are a list.
  <sonde-notification-card badges={7} />,
]

// @ts-expect-error There is no such view.
document.createElement('sonde-login').view = 'elsewhere'

// @ts-expect-error The detail has no such field.
document.addEventListener('sonde-action', (event) => event.detail.missing)
