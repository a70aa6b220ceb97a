import { useEffect } from 'react'
import type { Transfer } from '../../../core/collectors/uploads/transfers.ts'
import { useKept } from '../../runtime/kept.ts'

/**
 * The ids of uploads whose question was left open, by a reload or by Cancel, and whose file has not
 * been chosen again since. The server keeps neither the file nor the question.
 */
export function useUnanswered(transfers: Transfer[]): (string | undefined)[] {
  const [asked = [], setAsked] = useKept<Pick<Transfer, 'id' | 'name'>[]>('uploads asked about')
  const left = asked.filter(({ name }) => !transfers.some((transfer) => transfer.name === name))
  const asking = transfers.filter(({ status }) => status === 'asking')
  const now = [...left, ...asking].map(({ id, name }) => ({ id, name }))
  useEffect(() => {
    if (JSON.stringify(now) !== JSON.stringify(asked)) setAsked(now)
  })
  return left.map(({ id }) => id)
}
