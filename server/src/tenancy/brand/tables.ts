import type { Selectable } from 'kysely'

interface BrandsTable {
  /** The provider. */
  company_id: number
  name: string
  accent: string | null
  support_email: string | null
  /** In base64, as mail and reports need it. */
  logo: string | null
  /** New with each image, so that its address can be cached for good. */
  logo_id: string | null
}

export type BrandRow = Selectable<BrandsTable>

declare module '../../platform/database/tables.ts' {
  interface Tables {
    brands: BrandsTable
  }
}
