import { sql, type RawBuilder } from 'kysely'
import { DAY } from '../../../../src/contract/rules/wall-clock.ts'
import { judge, type ScoredSignal } from '../../detection/judge/judge.ts'
import { periodOfWindow, windowsOver } from '../../detection/judge/windows.ts'
import { LOOK_BACK, queryHistory } from '../../detection/run/history.ts'
import { countOwn, inParts } from '../../detection/run/read-window.ts'
import type { Window } from '../../detection/signals/detector.ts'
import type { Connection } from '../../platform/duckdb/engine.ts'

export interface Judging extends Pick<Window, 'reference'> {
  /** Called for each window, while its table `traffic` lasts. */
  onWindow(signals: ScoredSignal[], window: Window): void | Promise<void>
}

/** Judges events that have their machines, in the windows that the server uses. */
export async function judgeAll(
  connection: Connection,
  events: RawBuilder<unknown>,
  { reference, onWindow }: Judging,
): Promise<void> {
  const days = await connection.query(sql<{ day: number; first: number }>`
    select floor(time / ${sql.lit(DAY)})::int as day, min(time) as first
    from ${events} group by 1 order by 1
  `)
  const between = (from: number, to: number): RawBuilder<unknown> =>
    sql`(select * from ${events} where time >= ${from} and time < ${to})`
  for (const start of windowsOver(days.map(({ day }) => day))) {
    const { from, to } = periodOfWindow(start)
    const context: Omit<Window, 'traffic'> = {
      ...connection,
      watchedSince: days[0]?.first ?? from,
      reference,
      isAllowed: () => false,
      history: (destinations) =>
        queryHistory({ ...connection, events: between(from - LOOK_BACK, from) }, destinations),
    }
    const inWindow = between(from, to)
    await inParts(connection, inWindow, await countOwn(connection, inWindow), async (traffic) => {
      const window = { ...context, traffic }
      await onWindow(await judge(window), window)
    })
  }
}
