import { optional, type, type Infer } from 'superstruct'
import { endpoint } from './endpoint.ts'
import { text } from './shapes.ts'
import { user } from './user.ts'

const registration = type({
  email: text(1000),
  password: text(1000),
  company_name: text(1000),
  name: text(1000),
  /** The browser's IANA zone, which becomes the company's. */
  time_zone: optional(text(100)),
  redirect_url: optional(text(2000)),
  provided_country: optional(text(100)),
  ip_country: optional(text(100)),
  ip_region: optional(text(100)),
  registration_ip: optional(text(45)),
  aws_subscription_uuid: optional(text(100)),
})

export type Registration = Infer<typeof registration>

/** Unless a confirmation is pending, the reply's `authorization` header is `Bearer <token>`. */
export const signUp = endpoint({ method: 'POST', path: '/users', body: registration, reply: user })
