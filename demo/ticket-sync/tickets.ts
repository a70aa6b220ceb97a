import { existsSync } from 'node:fs'
import { mkdir, readdir, readFile, rename, writeFile } from 'node:fs/promises'
import { join } from 'node:path'

interface Handling {
  status: 'open' | 'closed'
  assignee: string | null
}

export interface Ticket extends Handling {
  /** The incident's. */
  id: string
  company: string
  title?: string
  /** One without `synced` is new, and is sent as a comment. */
  notes: { text: string; synced?: string }[]
  /** What Sonde last had. A difference from it is a person's edit. */
  known: Handling
}

export interface Tickets {
  all(): Promise<Ticket[]>
  find(id: string): Promise<Ticket | undefined>
  save(ticket: Ticket): Promise<void>
  cursor(): Promise<string>
  saveCursor(cursor: string): Promise<void>
}

export async function ticketsIn(folder: string): Promise<Tickets> {
  await mkdir(folder, { recursive: true })

  async function read<Value>(name: string): Promise<Value | undefined> {
    const path = join(folder, name)
    return existsSync(path) ? JSON.parse(await readFile(path, 'utf8')) : undefined
  }

  async function write(name: string, value: unknown): Promise<void> {
    await writeFile(join(folder, 'unfinished'), JSON.stringify(value, null, 2))
    await rename(join(folder, 'unfinished'), join(folder, name))
  }

  return {
    async all() {
      const tickets: Ticket[] = []
      for (const name of await readdir(folder)) {
        const ticket = name.endsWith('.json') && (await read<Ticket>(name))
        if (ticket) tickets.push(ticket)
      }
      return tickets
    },
    find: (id) => read(`${id}.json`),
    save: (ticket) => write(`${ticket.id}.json`, ticket),
    cursor: async () => (await read<string>('cursor')) ?? '0',
    saveCursor: (cursor) => write('cursor', cursor),
  }
}
