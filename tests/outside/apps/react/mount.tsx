import { StrictMode, type ComponentType } from 'react'
import { createRoot } from 'react-dom/client'

export function mount(Page: ComponentType<{ api: string }>, api: string) {
  createRoot(document.getElementById('app')!).render(
    <StrictMode>
      <Page api={api} />
    </StrictMode>,
  )
}
