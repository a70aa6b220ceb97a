const failures: Record<string, number> = {}

function urlOf(name: string): string {
  return import.meta.url.replace(/[^/]*$/, `chunks/${name}.js`)
}

/**
 * Stands for `import()` in the loader, whose build fills in the chunk's hashed name. The chunks in
 * `imports` are asked for at once, where the browser would find each a round trip later.
 */
export async function loadChunk(name: string, ...imports: string[]): Promise<unknown> {
  // A failure among these fails the chunk itself.
  for (const other of imports) import(/* @vite-ignore */ urlOf(other)).catch(() => {})
  const url = urlOf(name)
  try {
    return await import(/* @vite-ignore */ url)
  } catch (cause) {
    // Some browsers remember a failed module for the page's life, but only under its exact URL.
    failures[name] = (failures[name] ?? -1) + 1
    if (!failures[name]) throw cause
    return import(/* @vite-ignore */ `${url}?retry=${failures[name]}`)
  }
}

export function loadView({ tag }: { tag: string }, hash: string): Promise<unknown> {
  return loadChunk(`${tag.slice('sonde-'.length)}-${hash}`)
}
