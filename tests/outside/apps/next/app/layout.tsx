import type { ReactNode } from 'react'

export const dynamic = 'force-dynamic'
export const metadata = { title: 'App', icons: 'data:,' }

export default function Layout({ children }: { children: ReactNode }) {
  return (
    <html lang="en">
      <body>{children}</body>
    </html>
  )
}
