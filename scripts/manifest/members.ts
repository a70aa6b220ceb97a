import type * as Schema from 'custom-elements-manifest/schema.d.ts'
import { attributeName } from '../../src/elements/runtime/attributes.ts'
import type { AttributeDefault } from '../../src/elements/runtime/definition.ts'
import type ts from 'typescript'
import type { Source } from './source.ts'
import { TypeWriter } from './type-text.ts'

export type Field = Schema.CustomElementField & { type: Schema.Type }
export type Member = Field | Schema.ClassMethod

function literal(value: unknown): string {
  return typeof value === 'string' ? `'${value}'` : (JSON.stringify(value) ?? 'undefined')
}

/** The words that an attribute allows, or none if it takes any text. */
export function allowedWords({ type }: Schema.Attribute): string[] {
  return [...(type?.text ?? '').matchAll(/'([^']*)'/g)]
    .map(([, word]) => word ?? '')
    .filter(Boolean)
}

export function settable(members: Member[]): Field[] {
  return members.filter((member): member is Field => member.kind === 'field' && !member.readonly)
}

/** Turns the members of the source's interfaces into those of the manifest. */
export class MemberReader {
  readonly #source: Source
  readonly #types: TypeWriter

  constructor(source: Source) {
    this.#source = source
    this.#types = new TypeWriter(source)
  }

  property(symbol: ts.Symbol, fallback: unknown): Field {
    const type = this.#type(this.#types.of(symbol))
    return { kind: 'field', ...this.#named(symbol), type, default: literal(fallback) }
  }

  attribute(symbol: ts.Symbol, fallback: AttributeDefault = ''): Field {
    const words = typeof fallback === 'object' ? fallback : undefined
    return {
      ...this.property(symbol, words?.[0] ?? fallback),
      ...(words && { type: { text: words.map(literal).join(' | ') } }),
      attribute: attributeName(symbol.name),
      reflects: true,
    }
  }

  /** A method, or a value that only the element sets. */
  output(symbol: ts.Symbol): Member {
    const { checker } = this.#source
    const [call] = checker.getTypeOfSymbol(symbol).getCallSignatures()
    const typeOf = (typed: ts.Symbol): Schema.Type => this.#type(this.#types.of(typed))
    if (!call)
      return { kind: 'field', ...this.#named(symbol), type: typeOf(symbol), readonly: true }
    return {
      kind: 'method',
      ...this.#named(symbol),
      parameters: call.parameters.map((given) => ({ name: given.name, type: typeOf(given) })),
      return: { type: this.#type(this.#types.write(call.getReturnType())) },
    }
  }

  event(symbol: ts.Symbol): Schema.Event {
    return { ...this.#named(symbol), type: this.#type(`CustomEvent<${this.#types.of(symbol)}>`) }
  }

  #named(symbol: ts.Symbol): { name: string; description: string } {
    return { name: symbol.name, description: this.#source.describe(symbol) }
  }

  #type(text: string): Schema.Type {
    const references = this.#types
      .namesIn(text)
      .map((name) => ({ name, package: 'sonde-elements', module: 'dist/core.js' }))
    return references.length > 0 ? { text, references } : { text }
  }
}
