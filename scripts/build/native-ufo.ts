// The two functions that ofetch takes from ufo, on the browser's own URL parser. The browser builds
// use them in its place, which spares the login a kilobyte. Our URLs are always absolute.

export function withBase(path: string, base: string): string {
  return new URL(path, base).href
}

export function withQuery(address: string, query: Record<string, unknown>): string {
  const url = new URL(address)
  for (const [name, values] of Object.entries(query)) {
    for (const value of [values].flat()) {
      if (value !== undefined) url.searchParams.append(name, String(value ?? ''))
    }
  }
  return url.href
}
