export type CallSonde = <Reply>(method: string, path: string, body?: object) => Promise<Reply>

export interface Customer {
  uuid: string
  name: string
  external_id: string | null
}

/** Calls Sonde's API with a bearer token, such as the partner API key. */
export function sondeApi(sondeUrl: string, bearer?: string): CallSonde {
  return async (method, path, body) => {
    const response = await fetch(`${sondeUrl}/api/v1${path}`, {
      method,
      headers: {
        ...(bearer && { authorization: `Bearer ${bearer}` }),
        ...(body && { 'content-type': 'application/json' }),
      },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(120_000),
    })
    const text = await response.text()
    if (!response.ok) throw new Error(`Sonde answered ${path} with ${response.status}: ${text}`)
    return text ? JSON.parse(text) : undefined
  }
}
