/** `npm run faults` is the full round. With `--short`, and under plain vitest, it is the short one. */
export function byRound<Value>({ short, full }: { short: Value; full: Value }) {
  return process.env.SONDE_FAULTS_ROUND === 'full' ? full : short
}
