import ts from 'typescript'
import { CORE_ENTRY, type Source } from './source.ts'

const LAST = ['null', 'undefined']

/** Writes types that stand alone: only the language's names and those that core exports remain. */
export class TypeWriter {
  readonly #checker: ts.TypeChecker
  readonly #publicNames: Set<string>

  constructor(source: Source) {
    this.#checker = source.checker
    this.#publicNames = new Set(source.exportsOf(CORE_ENTRY).map(({ name }) => name))
  }

  /** The names in a written type that come from `sonde-elements/core`. */
  namesIn(text: string): string[] {
    return [...new Set(text.match(/\b[A-Z]\w+/g))].filter((name) => this.#publicNames.has(name))
  }

  of(symbol: ts.Symbol): string {
    const type = this.#checker.getTypeOfSymbol(symbol)
    const isOptional = symbol.flags & ts.SymbolFlags.Optional
    return this.write(isOptional ? this.#checker.getNonNullableType(type) : type)
  }

  write(type: ts.Type): string {
    const checker = this.#checker
    const symbol = type.aliasSymbol ?? type.getSymbol()
    const parameters =
      type.aliasTypeArguments ?? (type as ts.TypeReference).typeArguments ?? ([] as ts.Type[])
    const written = (): string[] => parameters.map((parameter) => this.write(parameter))

    if (checker.isArrayType(type)) return `${symbol?.name}<${written()[0]}>`
    if (symbol && (this.#publicNames.has(symbol.name) || isBuiltIn(symbol))) {
      return parameters.length > 0 ? `${symbol.name}<${written().join(', ')}>` : symbol.name
    }
    if (type.isStringLiteral()) return `'${type.value}'`
    if (type.isUnion()) return this.#union(type)
    if (!(type.flags & ts.TypeFlags.Object)) return checker.typeToString(type)

    const [call] = type.getCallSignatures()
    if (call)
      return `(${this.#fields(call.parameters, ', ')}) => ${this.write(call.getReturnType())}`
    const values = type.getStringIndexType()
    if (values) return `Record<string, ${this.write(values)}>`
    return `{ ${this.#fields(type.getProperties(), '; ')} }`
  }

  #fields(symbols: readonly ts.Symbol[], separator: string): string {
    const mark = (symbol: ts.Symbol): string => (symbol.flags & ts.SymbolFlags.Optional ? '?' : '')
    return symbols.map((field) => `${field.name}${mark(field)}: ${this.of(field)}`).join(separator)
  }

  /** Sorted, since the compiler's order changes with unrelated files. */
  #union(union: ts.UnionType): string {
    let members = union.types.map((type) => this.write(type))
    if (members.includes('true') && members.includes('false')) {
      members = ['boolean', ...members.filter((text) => text !== 'true' && text !== 'false')]
    }
    return members
      .map((text) => (text.startsWith('(') ? `(${text})` : text))
      .sort()
      .sort((a, b) => LAST.indexOf(a) - LAST.indexOf(b))
      .join(' | ')
  }
}

function isBuiltIn(symbol: ts.Symbol): boolean {
  const file = symbol.declarations?.[0]?.getSourceFile()
  return Boolean(file?.isDeclarationFile) && !symbol.name.startsWith('__')
}
