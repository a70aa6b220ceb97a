import MagicString from 'magic-string'
import { Visitor, type Plugin, type Rolldown } from 'vite'

const CHUNK_IMPORT = /\bimport\((["'`])(\.\/[^"'`]+\.js)\1\)/g

function edited(source: MagicString): Rolldown.SourceDescription | null {
  if (!source.hasChanged()) return null
  return { code: source.toString(), map: source.generateMap({ hires: 'boundary' }).toString() }
}

export function compact(css: string): string {
  return css
    .replace(/\/\*[^]*?\*\//g, '')
    .replace(/\s+/g, ' ')
    .replace(/([;{}]) /g, '$1')
    .replace(/([;{][\w-]+): /g, '$1:')
}

/** A minifier leaves the text of template strings alone. */
export const compactStyles: Plugin = {
  name: 'compact-styles',
  enforce: 'post',
  transform(code, id) {
    if (!id.includes('/src/elements/') || !code.includes('css`')) return null
    const source = new MagicString(code)
    new Visitor({
      TaggedTemplateExpression({ tag, quasi }) {
        if (tag.type !== 'Identifier' || tag.name !== 'css') return
        for (const { start, value } of quasi.quasis.filter((part) => part.value.raw)) {
          const from = code.indexOf(value.raw, start)
          source.update(from, from + value.raw.length, compact(value.raw))
        }
      },
    }).visit(this.parse(code))
    return edited(source)
  },
}

/** Browsers remember a failed module for the page's life, but only under its exact URL. */
export const refetchFailedChunks: Plugin = {
  name: 'refetch-failed-chunks',
  renderChunk(code) {
    const again = '$&.catch(() => import("$2?retry=" + Date.now()))'
    return edited(new MagicString(code).replace(CHUNK_IMPORT, again))
  },
}
