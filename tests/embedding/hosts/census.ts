/** Runs in the page before its scripts. `census()` then counts what is alive, by kind. */
export function installCensus() {
  const KINDS = ['listeners', 'timers', 'observers', 'requests', 'sockets', 'channels'] as const
  const alive = Object.fromEntries(KINDS.map((kind) => [kind, new Set()]))
  const canvases: WeakRef<HTMLCanvasElement>[] = []

  function after(owner, name, note) {
    const original = owner[name]
    owner[name] = function (...args) {
      const result = original.apply(this, args)
      note(this ?? window, args, result)
      return result
    }
  }

  // A listener on an element's own nodes goes with them.
  const outlives = (target) =>
    [window, document, document.documentElement, document.body, document.fonts].includes(target) ||
    target instanceof MediaQueryList ||
    target.localName === 'sonde-session'
  const entryOf = (target, [type, listener, options]) => [
    target,
    type,
    listener,
    Boolean(options?.capture ?? options === true),
  ]
  const known = (entry) =>
    [...alive.listeners].find((one) => one.every((part, at) => part === entry[at]))
  const listen = EventTarget.prototype.addEventListener
  after(EventTarget.prototype, 'addEventListener', (target, args) => {
    const entry = entryOf(target, args)
    if (!outlives(target) || known(entry)) return
    alive.listeners.add(entry)
    const forget = () => alive.listeners.delete(entry)
    if (args[2]?.signal) listen.call(args[2].signal, 'abort', forget)
    if (args[2]?.once) listen.call(target, args[0], forget, { once: true })
  })
  after(EventTarget.prototype, 'removeEventListener', (target, args) =>
    alive.listeners.delete(known(entryOf(target, args))),
  )
  after(MediaQueryList.prototype, 'addListener', (_, [listener]) => alive.observers.add(listener))
  after(MediaQueryList.prototype, 'removeListener', (_, [listener]) =>
    alive.observers.delete(listener),
  )

  for (const [start, stop] of [
    ['setTimeout', 'clearTimeout'],
    ['setInterval', 'clearInterval'],
    ['requestAnimationFrame', 'cancelAnimationFrame'],
  ]) {
    const original = window[start]
    window[start] = (callback, delay) => {
      const id = original((time) => {
        if (start !== 'setInterval') alive.timers.delete(`${start} ${id}`)
        callback(time)
      }, delay)
      alive.timers.add(`${start} ${id}`)
      return id
    }
    after(window, stop, (_, [id]) => alive.timers.delete(`${start} ${id}`))
  }

  for (const { prototype } of [MutationObserver, ResizeObserver, IntersectionObserver]) {
    after(prototype, 'observe', (observer) => alive.observers.add(observer))
    after(prototype, 'disconnect', (observer) => alive.observers.delete(observer))
  }

  for (const [name, kind] of Object.entries({
    WebSocket: 'sockets',
    BroadcastChannel: 'channels',
  })) {
    after(window[name].prototype, 'close', (one) => alive[kind].delete(one))
    window[name] = new Proxy(window[name], {
      construct(Class, args) {
        const one = new Class(...args)
        alive[kind].add(one)
        return one
      },
    })
  }

  // A held call is never answered, so it ends only if it is aborted.
  const send = window.fetch
  window.fetch = (input, init) => {
    const reply = window.holdsCalls
      ? new Promise((_, reject) =>
          init?.signal?.addEventListener('abort', () => reject(init.signal.reason)),
        )
      : send(input, init)
    const call = [String(input)]
    alive.requests.add(call)
    return reply.finally(() => alive.requests.delete(call))
  }

  after(Document.prototype, 'createElement', (_, [tag], element) => {
    if (tag === 'canvas') canvases.push(new WeakRef(element))
  })

  window.census = () => ({
    ...Object.fromEntries(KINDS.map((kind) => [kind, alive[kind].size])),
    // A chart that is removed shrinks its canvases.
    charts: canvases.filter((canvas) => canvas.deref()?.width > 1).length,
  })
  window.census.detail = () =>
    [...alive.requests, ...[...alive.listeners].map(([, type]) => type)].join()
}
