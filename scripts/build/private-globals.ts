import MagicString from 'magic-string'
import type { Plugin } from 'vite'

const CREATED = 'globalThis.nanostoresGlobal ||= '
const COUNTED = 'nanostoresGlobal.epoch++'

/**
 * Nano Stores counts changes on `window`, for all of its copies. Ours keeps its own count, and adds
 * to the host's only where there is one, since the host's `computed` would else miss our changes.
 */
export const privateGlobals: Plugin = {
  name: 'private-globals',
  transform(code, id) {
    if (!id.endsWith('/nanostores/atom/index.js')) return null
    if (!code.includes(CREATED) || !code.includes(COUNTED)) this.error(`${id} has changed.`)
    const source = new MagicString(code)
      .replace(CREATED, '')
      .replace(COUNTED, `${COUNTED}; if (globalThis.nanostoresGlobal) globalThis.${COUNTED}`)
    return { code: source.toString(), map: source.generateMap({ hires: 'boundary' }).toString() }
  },
}
