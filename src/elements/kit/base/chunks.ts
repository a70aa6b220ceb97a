/** The file names of the script-tag build's chunks, filled in by that build. */
declare const SONDE_CHUNKS: string[]

const failures: Record<number, number> = {}

async function importChunk(index: number): Promise<unknown> {
  const url = new URL(SONDE_CHUNKS[index] ?? '', import.meta.url).href
  try {
    return await import(/* @vite-ignore */ url)
  } catch (cause) {
    // Some browsers remember a failed module for the page's life, but only under its exact URL.
    failures[index] = (failures[index] ?? -1) + 1
    if (!failures[index]) throw cause
    return import(/* @vite-ignore */ `${url}?retry=${failures[index]}`)
  }
}

/**
 * Stands for `import()` in the loader. It asks at once for a chunk and all that the chunk imports,
 * which spares a round trip per level and puts no preload link in the host's document.
 */
export function loadChunks(chunk: number, ...imported: number[]): Promise<unknown> {
  const wanted = importChunk(chunk)
  for (const index of imported) {
    // A failure here fails the wanted chunk too, and is reported there.
    import(/* @vite-ignore */ new URL(SONDE_CHUNKS[index] ?? '', import.meta.url).href).catch(
      () => {},
    )
  }
  return wanted
}
