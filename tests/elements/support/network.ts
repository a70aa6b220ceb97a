type Answer = (send: () => Promise<Response>, isRead: boolean) => Promise<Response>

const never = () => new Promise<Response>(() => undefined)

const CONDITIONS = {
  working: (send) => send(),
  held: never,
  failing: async () => new Response('', { status: 500 }),
  dropped: () => Promise.reject(new TypeError('Failed to fetch')),
  'read-only': (send, isRead) => (isRead ? send() : never()),
} satisfies Record<string, Answer>

export type Condition = keyof typeof CONDITIONS

/** Stands between the page and the API for the tests of the enclosing `describe`. */
export function controlNetwork() {
  const realFetch = window.fetch
  const network = { condition: 'working' as Condition, pending: 0 }

  beforeEach(() => {
    network.condition = 'working'
    window.fetch = (input, init) => {
      const send = () => {
        network.pending++
        return realFetch(input, init).finally(() => network.pending--)
      }
      const isRead = init?.method === 'GET' || String(input).includes('/data-api/')
      const isCall = String(input).includes('/api/')
      return isCall ? CONDITIONS[network.condition](send, isRead) : send()
    }
  })
  afterEach(() => void (window.fetch = realFetch))
  return network
}
