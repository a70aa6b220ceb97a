import type * as Schema from 'custom-elements-manifest/schema.d.ts'
import { entryOf, pascalCase, type Tag } from './manifest.ts'
import { settable, type Field, type Member } from './members.ts'
import { componentName } from './react-components.ts'

interface Described {
  description?: string
}

function line({ description }: Described, code: string): string {
  return `${description ? `/** ${description} */\n` : ''}${code}`
}

function block(head: string, lines: string[]): string {
  return `${head} {\n${lines.join('\n').replace(/^/gm, '  ')}\n}`
}

function file(...sections: string[]): string {
  return `${sections.join('\n\n')}\n`
}

/** Events bubble, so each can be heard on any element. */
function allEvents(tags: Tag[]): Schema.Event[] {
  const events = new Map<string, Schema.Event>()
  for (const event of tags.flatMap((tag) => tag.events)) {
    const first = events.get(event.name) ?? event
    if (first.type.text !== event.type.text) {
      throw new Error(`Two tags send ${event.name} with different details. Rename one.`)
    }
    events.set(event.name, first)
  }
  return [...events.values()]
}

function declare(member: Member): string {
  if (member.kind === 'field') {
    return `${member.readonly ? 'readonly ' : ''}${member.name}: ${member.type.text}`
  }
  const parameters = member.parameters?.map(({ name, type }) => `${name}: ${type?.text}`)
  return `${member.name}(${parameters?.join(', ')}): ${member.return?.type?.text}`
}

function domTypes(tags: Tag[]): string {
  const types = [...tags.flatMap((tag) => tag.members), ...allEvents(tags)].flatMap((member) =>
    'type' in member ? [member.type] : [member.return?.type],
  )
  const imported = new Set(types.flatMap((type) => type?.references ?? []).map(({ name }) => name))
  const elements = tags.map((tag) => {
    const members = tag.members.map((member) => line(member, declare(member)))
    return line(tag, block(`export interface ${tag.name} extends HTMLElement`, members))
  })
  const events = allEvents(tags).map((event) => line(event, `'${event.name}': ${event.type.text}`))
  const names = tags.map((tag) => `'${tag.tagName}': ${tag.name}`)
  return file(
    `import type { ${[...imported].join(', ')} } from './core.js'`,
    ...elements,
    block('export interface SondeEventMap', events),
    block('declare global', [
      block('interface HTMLElementTagNameMap', names),
      'interface GlobalEventHandlersEventMap extends SondeEventMap {}',
    ]),
  )
}

const REACT_BASE = `import type * as React from 'react'
import type * as Sonde from './elements.js'

type Listeners = {
  [Name in keyof Sonde.SondeEventMap as \`on\${Name}\`]?: (event: Sonde.SondeEventMap[Name]) => void
}

/** React 18 turns every prop of a custom element into text. There, use the component or a ref. */
type SinceReact19<Props> = 'useActionState' extends keyof typeof React
  ? Props
  : { [Name in keyof Props]?: never }

type Tag<Element, Attributes, Properties> = Attributes &
  SinceReact19<Properties & Listeners & { className?: string }> &
  Omit<React.HTMLAttributes<Element>, 'className' | keyof Attributes> &
  React.ClassAttributes<Element> & { class?: string }

type Props<Element, Own> = Own & SondeListeners & Omit<React.HTMLAttributes<Element>, keyof Own>

type Component<Element, Props> = React.ForwardRefExoticComponent<Props & React.RefAttributes<Element>>`

function prop(tag: Tag, field: Field, name = field.name): string {
  return line(field, `'${name}'?: Sonde.${tag.name}['${field.name}'] | undefined`)
}

function listeners(tags: Tag[]): string[] {
  return allEvents(tags).map((event) => {
    const type = `(event: Sonde.SondeEventMap['${event.name}']) => void`
    return line(event, `on${pascalCase(event.name)}?: (${type}) | undefined`)
  })
}

function ownProps(tag: Tag): string {
  return block(
    '',
    settable(tag.members).map((field) => prop(tag, field)),
  )
}

function componentTypes(tag: Tag): string[] {
  const name = componentName(tag)
  return [
    `export type ${name}Props = Props<Sonde.${tag.name},${ownProps(tag)}>`,
    line(tag, `export declare const ${name}: Component<Sonde.${tag.name}, ${name}Props>`),
  ]
}

function reactTypes(tags: Tag[]): string {
  const entries = tags.map((tag) => {
    const fields = settable(tag.members)
    const attributes = fields.filter((field) => field.attribute)
    const properties = fields.filter((field) => !field.attribute)
    const groups = [attributes, properties].map((group) =>
      block(
        '',
        group.map((field) => prop(tag, field, field.attribute)),
      ),
    )
    return line(tag, `'${tag.tagName}': Tag<Sonde.${tag.name},${groups.join(',')}>`)
  })
  const elements = block('interface IntrinsicElements', entries)
  return file(
    REACT_BASE,
    block('export interface SondeListeners', listeners(tags)),
    ...tags.flatMap(componentTypes),
    block("declare module 'react'", [block('namespace JSX', [elements])]),
    // Without this, a declaration file exports its helper types too.
    'export {}',
  )
}

const VUE_BASE = `import type { HTMLAttributes, PublicProps } from 'vue'
import type * as Sonde from './elements.js'

/** Vue checks a template's tag as a component. A template ref holds the element itself. */
type Tag<Element, Props> = new () => Element & {
  $props: Props & Listeners & Omit<HTMLAttributes, keyof Props> & PublicProps
}`

function vueTypes(tags: Tag[]): string {
  const entries = tags.map((tag) =>
    line(tag, `'${tag.tagName}': Tag<Sonde.${tag.name},${ownProps(tag)}>`),
  )
  return file(
    VUE_BASE,
    block('interface Listeners', listeners(tags)),
    block("declare module 'vue'", [block('interface GlobalComponents', entries)]),
  )
}

/** The declarations of the tags for the DOM, React and Vue, by their path in the package's build. */
export function typingsOf(tags: Tag[]): Record<string, string> {
  const entries = tags.map((tag): [string, string] => [
    `tags/${entryOf(tag)}.d.ts`,
    file(`export type * from '../elements.js'`),
  ])
  return {
    'elements.d.ts': domTypes(tags),
    'index.d.ts': file(`export type * from './elements.js'`),
    'react.d.ts': reactTypes(tags),
    'vue.d.ts': vueTypes(tags),
    ...Object.fromEntries(entries),
  }
}
