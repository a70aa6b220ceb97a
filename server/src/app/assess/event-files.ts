import { appendFile, rm } from 'node:fs/promises'
import { sql, type RawBuilder } from 'kysely'
import type { Connection } from '../../platform/duckdb/engine.ts'
import { fileList } from '../../platform/duckdb/json-relation.ts'
import { joinEnds } from '../../traffic/events/ends.ts'
import { NO_EVENTS, selectFromJson, type CountedEvent } from '../../traffic/events/schema.ts'

const CHARACTERS_A_FILE = 24_000_000

/** Keeps events in Parquet files for as long as a connection lasts, so that memory stays bounded. */
export class EventFiles {
  private readonly connection: Connection
  private readonly files: string[] = []
  private open?: { path: string; collectorId: string; characters: number }

  constructor(connection: Connection) {
    this.connection = connection
  }

  async add(collectorId: string, events: readonly CountedEvent[]): Promise<void> {
    if (events.length === 0) return
    if (this.open?.collectorId !== collectorId) await this.flush()
    this.open ??= {
      path: await this.connection.scratchFile('events.json'),
      collectorId,
      characters: 0,
    }
    const items = JSON.stringify(events).slice(1, -1)
    await appendFile(this.open.path, (this.open.characters ? ',' : '[') + items)
    this.open.characters += items.length
    if (this.open.characters >= CHARACTERS_A_FILE) await this.flush()
  }

  /** All of them, with the columns of a reader's `events`. */
  async relation(): Promise<RawBuilder<unknown>> {
    await this.flush()
    return this.files.length > 0
      ? joinEnds(
          this.connection,
          sql`read_parquet(${fileList(this.files)}, hive_partitioning = false)`,
        )
      : sql`(${asRead(NO_EVENTS)})`
  }

  private async flush(): Promise<void> {
    if (!this.open) return
    const { path, collectorId } = this.open
    this.open = undefined
    await appendFile(path, ']')
    const file = await this.connection.scratchFile(`${this.files.length}.parquet`)
    await this.connection.query(sql`
      copy (${asRead(selectFromJson(path, collectorId))}) to ${sql.lit(file)} (format parquet, compression zstd)
    `)
    this.files.push(file)
    await rm(path)
  }
}

const asRead = (select: RawBuilder<unknown>): RawBuilder<unknown> => sql`
  select * replace (
    epoch_ms(time) as time, epoch_ms(time) as last_time, coalesce(inbound, false) as inbound
  ) from (${select})
`
