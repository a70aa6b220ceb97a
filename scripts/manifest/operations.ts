import { readdirSync } from 'node:fs'
import { join, relative } from 'node:path'
import { pathToFileURL } from 'node:url'
import { downloadOf, type Described } from '../../src/core/api/replies.ts'
import { ROOT, sourceFile } from '../build/element-folders.ts'

const CONTRACT = sourceFile('contract/api')

/** Beside its `createClient`, the names that the client adds to `sonde-elements/core`. */
export const CLIENT_TYPES = ['Client', 'ClientOptions', 'InputOf', 'ReplyOf']

interface Exported {
  name: string
  file: string
  value: unknown
}

/** An endpoint. As in the API document, its export names it. */
export interface Operation extends Exported {
  /** The `Extra` of its method's type, if it needs one. */
  extra: string | undefined
}

function isEndpoint(value: unknown): value is Described {
  return typeof value === 'object' && value !== null && 'method' in value && 'path' in value
}

/** From a file at the top of the build. */
function declarationsOf(file: string): string {
  return `./types/${relative(ROOT, file).replaceAll('\\', '/').replace(/\.ts$/, '.js')}`
}

function extraOf(endpoint: Described, exports: Exported[]): string | undefined {
  const fields = (['records', 'events'] as const).flatMap((field) => {
    if (!endpoint[field]) return []
    const shape = exports.find(({ value }) => value === endpoint[field])
    if (!shape) throw new Error(`Export the ${field} of ${endpoint.path} from src/contract/api.`)
    return `${field}: typeof import('${declarationsOf(shape.file)}').${shape.name}`
  })
  const download = downloadOf(endpoint)
  if (download) fields.push(`download: ${download}`)
  return fields.length > 0 ? `{ ${fields.join('; ')} }` : undefined
}

/** Every endpoint of the contract. */
export async function readOperations(): Promise<Operation[]> {
  const modules = readdirSync(CONTRACT).map(async (fileName) => {
    const file = join(CONTRACT, fileName)
    const module = (await import(pathToFileURL(file).href)) as Record<string, unknown>
    return Object.entries(module).map(([name, value]) => ({ name, file, value }))
  })
  const exports = (await Promise.all(modules)).flat()
  return exports.flatMap((one) =>
    isEndpoint(one.value) ? { ...one, extra: extraOf(one.value, exports) } : [],
  )
}

/** The module that exports `createClient`. */
export function clientModule(operations: Operation[]): string {
  const imports = operations.map(
    ({ name, file }) => `import { ${name} } from ${JSON.stringify(file)}`,
  )
  return `
    import { bindEndpoints } from ${JSON.stringify(sourceFile('core/api/client.ts'))}
    ${imports.join('\n')}
    export function createClient(options) {
      return bindEndpoints({ ${operations.map(({ name }) => name).join()} }, options)
    }`
}

/** The client's declarations, by their path in the package's build. */
export function clientTypings(operations: Operation[]): Record<string, string> {
  const endpoints = operations.map(
    ({ name, file }) => `export { ${name} } from '${declarationsOf(file)}'\n`,
  )
  const extras = operations.flatMap(({ name, extra }) => (extra ? `  ${name}: ${extra}` : []))
  const types = declarationsOf(sourceFile('core/api/types.ts'))
  return {
    'endpoints.d.ts': endpoints.join(''),
    'client.d.ts': `import type * as endpoints from './endpoints.js'
import type { ClientOptions, Operation } from '${types}'

type Endpoints = typeof endpoints

interface Extras {
${extras.join('\n')}
}

/** A method for each operation of the API document, named by its \`operationId\`. */
export type Client = {
  [Name in keyof Endpoints]: Operation<Endpoints[Name], Name extends keyof Extras ? Extras[Name] : unknown>
}

export type InputOf<Name extends keyof Client> = NonNullable<Parameters<Client[Name]>[0]>
export type ReplyOf<Name extends keyof Client> = Awaited<ReturnType<Client[Name]>>

/** Calls the API with a key, or as a session's user. */
export declare function createClient(options: ClientOptions): Client

export type { ClientOptions }
`,
  }
}
