import type * as Schema from 'custom-elements-manifest/schema.d.ts'
import { entryOf, type Tag } from './manifest.ts'
import { allowedWords, type Member } from './members.ts'

const INTRODUCTION = `# Element reference

<!-- Written by \`npm run reference\` from the elements' definitions and doc comments. -->

Every tag, with what a page can set, hear and style. [Embedding](embedding.md) explains sessions and
loading, and [Theming](embedding.md#theming) the look. Tools read the same facts from \`custom-elements.json\`,
which is in the npm package and served at \`/embed/custom-elements.json\`.`

const COMMON = `Each attribute is also a property in camel case: \`api-base\` is \`apiBase\`. A missing or
unknown value gives the default. Events bubble and are composed. The events of a session come from
its \`sonde-session\`, whose \`session\` is the property described there and not an attribute.`

type Row = (string | undefined)[]
type Kind = 'attributes' | 'events' | 'cssParts'

function code(text: string | undefined): string {
  return text ? `\`${text}\`` : ''
}

function table(headings: string[], rows: Row[]): string {
  if (rows.length === 0) return ''
  return [headings, headings.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.map((cell = '') => cell.replaceAll('|', '\\|')).join(' | ')} |`)
    .join('\n')
}

function attributeTable(attributes: Schema.Attribute[]): string {
  const rows = attributes.map((attribute) => [
    code(attribute.name),
    allowedWords(attribute).map(code).join(', ') || attribute.type?.text,
    code(attribute.default?.replaceAll("'", '')),
    attribute.description,
  ])
  return table(['Attribute', 'Values', 'Default', 'Meaning'], rows)
}

function memberRow(member: Member): Row {
  if (member.kind === 'field') {
    const name = code(member.name) + (member.readonly ? ' (read-only)' : '')
    return [name, code(member.type.text), member.description]
  }
  const call = `${member.name}(${member.parameters?.map(({ name }) => name).join(', ')})`
  return [code(call), code(member.return?.type?.text), member.description]
}

function eventTable(events: Schema.Event[]): string {
  const rows = events.map(({ name, type, description }) => {
    const detail = type.text.replace(/^CustomEvent<(.*)>$/, '$1')
    return [code(name), code(detail), description]
  })
  return table(['Event', 'Detail', 'When'], rows)
}

function section(tag: Tag, isOwn: (kind: Kind, name: string) => boolean): string[] {
  const members = tag.members.filter((member) => !('attribute' in member))
  const slots = tag.slots.map(({ name, description }) => [code(name) || 'Default', description])
  const parts = tag.cssParts.filter(({ name }) => isOwn('cssParts', name))
  return [
    `### ${tag.tagName}`,
    `${tag.description} From npm: \`import 'sonde-elements/${entryOf(tag)}'\`.`,
    attributeTable(tag.attributes.filter(({ name }) => isOwn('attributes', name))),
    table(['Property or method', 'Type', 'Meaning'], members.map(memberRow)),
    eventTable(tag.events.filter(({ name }) => isOwn('events', name))),
    table(['Slot', 'Content'], slots),
    parts.length > 0 ? `Parts: ${parts.map(({ name }) => code(name)).join(', ')}.` : '',
  ]
}

/** The text of docs/elements.md, before it is formatted. */
export function referencePage(tags: Tag[]): string {
  const drawn = tags.filter(({ tagName }) => tagName !== 'sonde-session')
  const [first] = drawn
  if (!first) throw new Error('There are no tags to describe.')
  const isOwn = (kind: Kind, name: string): boolean =>
    drawn.some((tag) => !tag[kind].some((item) => item.name === name))
  const sharedParts = first.cssParts.filter(({ name }) => !isOwn('cssParts', name))
  const parts = new Map(tags.flatMap((tag) => tag.cssParts).map((part) => [part.name, part]))

  return [
    INTRODUCTION,
    tags.map(({ tagName }) => `[${code(tagName)}](#${tagName})`).join(', '),
    '## On every element',
    COMMON,
    attributeTable(first.attributes.filter(({ name }) => !isOwn('attributes', name))),
    eventTable(first.events.filter(({ name }) => !isOwn('events', name))),
    `Parts: ${sharedParts.map(({ name }) => code(name)).join(', ')}.`,
    '## Tags',
    'A tag lists the parts of all that it can draw, its dialogs included.',
    ...tags.flatMap((tag) => section(tag, isOwn)),
    '## Parts',
    table(
      ['Part', 'What it is'],
      [...parts.keys()].sort().map((name) => [code(name), parts.get(name)?.description]),
    ),
    '## Custom properties',
    'Set them on an element or on any of its ancestors.',
    table(
      ['Property', 'Default', 'Used for'],
      first.cssProperties.map((one) => [code(one.name), code(one.default), one.description]),
    ),
  ]
    .filter(Boolean)
    .join('\n\n')
}
