import { useEffect, useRef, type FocusEvent, type KeyboardEvent, type RefObject } from 'react'

const STEPS: Record<string, number> = { j: 1, arrowdown: 1, k: -1, arrowup: -1 }

interface RowKeys {
  onKeyDown(event: KeyboardEvent<HTMLElement>): void
  onFocus(event: FocusEvent<HTMLElement>): void
}

/** Each row's own button, which holds the focus for it. */
function rowButtons(frame: HTMLElement): HTMLElement[] {
  return [...frame.querySelectorAll<HTMLElement>('[data-row-button]')]
}

/**
 * Moves through the rows by key, and passes other letters on with the focused row. When that row
 * goes, the focus moves to the one that takes its place. Spread the result on the rows' frame.
 */
export function useRowKeys<Item>(
  items: Item[],
  fallback: RefObject<HTMLElement | null>,
  isPaused: boolean,
  onKey: (key: string, item: Item) => void,
): RowKeys {
  const last = useRef<{ frame: HTMLElement; focused: Element; index: number }>(undefined)

  useEffect(() => {
    if (isPaused || !last.current) return
    const { frame, focused, index } = last.current
    if (focused.isConnected) return
    last.current = undefined
    // Someone who has moved on keeps their place.
    if (document.activeElement !== document.body) return
    const buttons = rowButtons(frame)
    ;(buttons[index] ?? buttons.at(-1) ?? fallback.current)?.focus()
  })

  function indexOf({
    currentTarget,
    target,
  }: KeyboardEvent<HTMLElement> | FocusEvent<HTMLElement>): number {
    const row = (target as Element).closest('li')
    return rowButtons(currentTarget).findIndex((button) => row?.contains(button))
  }

  return {
    onFocus(event) {
      if (event.target.closest('dialog')) return
      const index = Math.max(0, indexOf(event))
      last.current = { frame: event.currentTarget, focused: event.target, index }
    },
    onKeyDown(event) {
      if (event.ctrlKey || event.metaKey || event.altKey || isPaused) return
      const key = event.key.toLowerCase()
      const index = indexOf(event)
      const step = STEPS[key]
      const item = items[index]
      if (step) rowButtons(event.currentTarget)[index + step]?.focus()
      else if (item && /^[a-z]$/.test(key)) onKey(key, item)
      else return
      // The letter must not be typed into the dialog that it opens.
      event.preventDefault()
    },
  }
}
