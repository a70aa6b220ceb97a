import type { TextFile } from '../../../core/threats/reports/reports.ts'

export function saveFile({ name, type, text }: TextFile): void {
  const href = URL.createObjectURL(new Blob([text], { type: `${type};charset=utf-8` }))
  Object.assign(document.createElement('a'), { href, download: name }).click()
  URL.revokeObjectURL(href)
}
