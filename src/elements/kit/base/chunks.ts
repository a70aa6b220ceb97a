const failures: Record<string, number> = {}

/** Stands for `import()` in the loader, whose build fills in the chunk's hashed name. */
export async function loadChunk(name: string): Promise<unknown> {
  const url = import.meta.url.replace(/[^/]*$/, `chunks/${name}.js`)
  try {
    return await import(/* @vite-ignore */ url)
  } catch (cause) {
    // Some browsers remember a failed module for the page's life, but only under its exact URL.
    failures[name] = (failures[name] ?? -1) + 1
    if (!failures[name]) throw cause
    return import(/* @vite-ignore */ `${url}?retry=${failures[name]}`)
  }
}
