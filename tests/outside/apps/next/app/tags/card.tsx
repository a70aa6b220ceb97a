'use client'

import 'sonde-elements/notification-card'
import type {} from 'sonde-elements/react'

export function Card() {
  return <sonde-notification-card heading="A plain tag" />
}
