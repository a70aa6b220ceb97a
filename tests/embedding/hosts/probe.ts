/** Runs in the page before its scripts, and gives the checks `window.probe`. */
export function installProbe() {
  const TEXT_FIELD = ':is(input, textarea):read-write:not([type=date], [type=number])'
  const WAITING = '[aria-busy=true], [part~=skeleton]'
  const UNDRAWN_CHART = ':host(:not(sonde-incident)) [part~=chart]:not(:has([role=slider]))'
  const LEAVES = /^(print|download|export|copy|sign out|log out|back|return|leave)|csv/i
  const LOOK = `display color background-color font-family font-size font-weight font-style
    line-height letter-spacing text-align text-transform text-indent margin-top padding-left
    border-top-width border-top-left-radius box-sizing width height`.split(/\s+/)

  const nodes = (node) => {
    const slotted = node instanceof HTMLSlotElement ? node.assignedElements() : []
    const children = slotted.length > 0 ? slotted : [...(node.shadowRoot ?? node).children]
    return children.flatMap((child) => [child, ...nodes(child)])
  }
  const find = (element, selector) => nodes(element).filter((node) => node.matches(selector))
  const nameOf = (node) =>
    (node.ariaLabel ?? node.labels?.[0]?.textContent ?? node.textContent).trim()
  const rootOf = (element) => element.shadowRoot?.querySelector('.sonde-root')
  const isAwaited = (node) =>
    node.matches(WAITING) || (node.matches(UNDRAWN_CHART) && node.checkVisibility())
  const frame = () => new Promise(requestAnimationFrame)

  let pending = 0
  const send = window.fetch
  window.fetch = (input, init) => {
    const isRead = (init?.method ?? 'GET') === 'GET' || String(input).includes('/data-api/')
    probe.calls.push(`${input} ${init?.body}`)
    if (!isRead && probe.refusesWrites) {
      return Promise.resolve(Response.json({ code: 'refused', error: 'Refused' }, { status: 422 }))
    }
    pending++
    return send(input, init).finally(() => pending--)
  }

  const probe = (window.probe = {
    nodes,
    find,
    nameOf,
    rootOf,
    frame,
    calls: [] as string[],
    refusesWrites: false,
    tested: () => [...document.querySelectorAll('[data-tested]')],
    fields: (element) => find(element, TEXT_FIELD).filter((field) => field.checkVisibility()),

    focused() {
      let node = document.activeElement
      while (node.shadowRoot?.activeElement) node = node.shadowRoot.activeElement
      return node
    },

    /** Resolves once the elements are drawn and nothing has been awaited for a few frames. */
    async settle(elements = probe.tested()) {
      const giveUp = Date.now() + 90_000
      for (let calm = 0; calm < 3;) {
        await frame()
        const busy = elements.filter((one) => !rootOf(one) || nodes(one).some(isAwaited))
        calm = busy.length + pending > 0 ? 0 : calm + 1
        if (Date.now() > giveUp) throw new Error(`Loading: ${busy.map((one) => one.localName)}`)
      }
    },

    look(element) {
      const drawn = nodes(rootOf(element))
      for (const tree of new Set(drawn.map((node) => node.getRootNode()))) {
        for (const fade of tree.getAnimations()) if (fade instanceof CSSTransition) fade.finish()
      }
      return drawn.map((node) => {
        const style = getComputedStyle(node)
        const look = LOOK.map((name) => `${name}:${style.getPropertyValue(name)}`)
        return `${element.localName} ${node.localName} ${look}`
      })
    },

    /** Presses each kind of button once, and yields the dialogs that open. Close each one. */
    async *dialogs(element) {
      const pressed = new Set()
      const kindOf = (button) =>
        button.closest('tr, li') ? nameOf(button).split(/[\s\d]/, 1)[0] : nameOf(button)
      const isNew = (button) => !pressed.has(kindOf(button)) && !LEAVES.test(nameOf(button))
      const next = () => find(element, 'button[type=button]:enabled').find(isNew)
      const stay = (event) => event.preventDefault()
      probe.refusesWrites = true
      element.addEventListener('sonde-navigate', stay)
      for (let opener = next(); opener; opener = next()) {
        pressed.add(kindOf(opener))
        opener.focus({ preventScroll: true })
        opener.click()
        await new Promise((resolve) => setTimeout(resolve))
        // Such a dialog's code may have to be fetched first.
        while (opener.ariaHasPopup === 'dialog' && !find(element, 'dialog[open]')[0]) await frame()
        const [dialog] = find(element, 'dialog[open]')
        if (dialog) yield { dialog, opener }
        while (dialog?.isConnected) await frame()
      }
      element.removeEventListener('sonde-navigate', stay)
    },
  })
}
