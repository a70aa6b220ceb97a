export const SCALE = Number(process.env.SONDE_BENCH_SCALE ?? 1)

export const whole = (amount: number) => Math.round(amount).toLocaleString('en')

export function printRow(name: string, ...cells: string[]) {
  console.log(name.padEnd(44) + cells.map((cell) => cell.padStart(18)).join(''))
}

/** A missed target is marked, and fails the benchmark. */
export function judged(figure: string, isMet: boolean) {
  if (isMet) return figure
  process.exitCode = 1
  return `MISSED ${figure}`
}
