import type { Log } from './services.ts'

export const consoleLog: Log = {
  info: (line) => console.log(line),
  warn: (line) => console.warn(line),
  // Only the stack: a database error's other fields quote the row.
  error: (line, cause) =>
    console.error(
      cause ? `${line}: ${cause instanceof Error ? cause.stack : String(cause)}` : line,
    ),
}
