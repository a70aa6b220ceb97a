import type { ComponentDescription } from '../../src/elements/react/component.ts'
import { entryOf, pascalCase, type Tag } from './manifest.ts'
import { settable } from './members.ts'

export function componentName({ tagName }: Tag): string {
  return pascalCase(tagName)
}

/** What a tag's React component needs to know at run time. */
export function describeComponent(tag: Tag): Omit<ComponentDescription, 'define'> {
  const fields = settable(tag.members)
  return {
    name: componentName(tag),
    tag: tag.tagName,
    attributes: Object.fromEntries(
      fields.flatMap(({ name, attribute }) =>
        attribute && attribute !== name ? [[name, attribute]] : [],
      ),
    ),
    properties: fields.filter(({ attribute }) => !attribute).map(({ name }) => name),
  }
}

/** `sonde-elements/react`. Each component is a file, so that a bundler leaves the others out. */
export function componentIndex(tags: Tag[]): string {
  return tags
    .map((tag) => `export { ${componentName(tag)} } from './react/${entryOf(tag)}.js'\n`)
    .join('')
}
