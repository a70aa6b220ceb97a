import { nullable, optional, string, type, type Infer } from 'superstruct'
import { endpoint } from './endpoint.ts'
import { text } from './shapes.ts'

/** The signed-in user's `company` has it as `brand`, where one applies. */
export const brand = type({
  name: string(),
  logo_url: nullable(string()),
  /** As it was entered, and as each theme shows it. */
  accent: nullable(type({ given: string(), light: string(), dark: string() })),
  support_email: nullable(string()),
})

export type Brand = Infer<typeof brand>

export const getBrand = endpoint({
  method: 'GET',
  path: '/brand',
  reply: type({ brand: nullable(brand) }),
})

export const setBrand = endpoint({
  method: 'PUT',
  path: '/brand',
  body: type({
    name: text(1000),
    accent: optional(text(100)),
    support_email: optional(text(1000)),
    /** The image in base64. Empty removes it, and left out it stays as it is. */
    logo: optional(text(500_000)),
  }),
  reply: brand,
})

export const removeBrand = endpoint({ method: 'DELETE', path: '/brand' })

export const getBrandLogo = endpoint({
  method: 'GET',
  path: '/brand_logos/:logo',
  media: 'image/*',
})
