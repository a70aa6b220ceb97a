import { useStore } from '@nanostores/react'
import type { ListedCollector } from '../../../../contract/api/collector-list.ts'
import type { CollectorState } from '../../../../contract/rules/collector-state.ts'
import { flowOf } from '../../../../core/collectors/state.ts'
import { createNow } from '../../../../core/runtime/loader/now.ts'
import { useSession } from '../../../runtime/hooks.ts'

/** Whether data is coming through a collector. It changes with the time alone. */
export function useFlow(collector: ListedCollector): CollectorState {
  return flowOf(collector, useStore(useSession().shared(createNow)))
}
