import { CacheProvider, type EmotionCache } from '@emotion/react'
import { useState, type ReactNode } from 'react'
import { createStyleCache } from './style-cache.ts'

interface ShadowScopeProps {
  root: ShadowRoot
  /** Gives a further rule to insert beside each one, or an empty string. */
  mirror?: (rule: string) => string
  children: ReactNode
}

const caches = new WeakMap<ShadowRoot, EmotionCache>()

/** A constructed sheet passes a strict CSP, and keeps its rules when the element is moved. */
function cacheFor({ root, mirror }: Omit<ShadowScopeProps, 'children'>): EmotionCache {
  const known = caches.get(root)
  if (known) return known

  const sheet = new CSSStyleSheet()
  root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet]
  const cache = createStyleCache((rule) => {
    for (const text of [rule, mirror?.(rule)]) {
      try {
        if (text) sheet.insertRule(text, sheet.cssRules.length)
      } catch {
        // A selector meant for another browser.
      }
    }
  })
  caches.set(root, cache)
  return cache
}

/** Sends the `css` of everything inside it to one shadow root. */
export function ShadowScope({ root, mirror, children }: ShadowScopeProps): ReactNode {
  const [cache] = useState(() => cacheFor({ root, mirror }))
  return <CacheProvider value={cache}>{children}</CacheProvider>
}
