import { nullable, string, type, type Infer } from 'superstruct'
import { endpoint } from './endpoint.ts'

/** `country` is an ISO 3166 code, or null for a private or IPv6 address. */
const geolocation = type({ ip: string(), country: nullable(string()) })

export type Geolocation = Infer<typeof geolocation>

export const getGeolocation = endpoint({ method: 'GET', path: '/geolocation', reply: geolocation })
