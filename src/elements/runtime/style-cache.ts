import type { EmotionCache } from '@emotion/react'
import { compile, middleware, rulesheet, serialize, stringify } from 'stylis'

/**
 * A cache for emotion that hands over each flat rule. Emotion's own would add 2 KB to the login,
 * for vendor prefixes and `style` elements. This one has no `sheet`, so `Global` cannot use it.
 */
export function createStyleCache(insertRule: (rule: string) => void): EmotionCache {
  const cache: Omit<EmotionCache, 'sheet'> = {
    key: 'sonde',
    inserted: {},
    registered: {},
    insert(selector, { name, styles }) {
      const nested = selector ? `${selector}{${styles}}` : styles
      serialize(compile(nested), middleware([stringify, rulesheet(insertRule)]))
      cache.inserted[name] = true
    },
  }
  return cache as EmotionCache
}
