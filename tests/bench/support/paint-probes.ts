/** Runs in the page before its own scripts. It is text, so that no compiler adds helpers to it. */
export const PAINT_PROBES = `
  window.shifts = []
  new PerformanceObserver((list) => {
    for (const { value, sources } of list.getEntries()) {
      const moves = sources.map(({ node, previousRect: from, currentRect: to }) =>
        [node?.textContent?.slice(0, 30) ?? 'a box', from.x, from.y, 'to', to.x, to.y].join(' '))
      shifts.push({ value, moves })
    }
  }).observe({ type: 'layout-shift', buffered: true })

  // The chart's bars are the only rounded rectangles on a canvas.
  const { roundRect } = CanvasRenderingContext2D.prototype
  CanvasRenderingContext2D.prototype.roundRect = function (...sides) {
    window.onBarDrawn?.()
    return roundRect.apply(this, sides)
  }

  window.timeNextDrawing = () => {
    performance.clearResourceTimings()
    window.drawing = new Promise((resolve) => {
      window.onBarDrawn = () => {
        const reply = performance.getEntriesByType('resource')
          .find(({ name }) => name.endsWith('/activity'))
        if (!reply) return
        window.onBarDrawn = undefined
        // A task queued during a frame runs once that frame has been painted.
        setTimeout(() => resolve(performance.now() - reply.responseEnd))
      }
    })
  }
`

export interface Shift {
  value: number
  moves: string[]
}
