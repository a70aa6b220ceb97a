import { useStore } from '@nanostores/react'
import type { WritableAtom } from 'nanostores'
import { useEffect, useLayoutEffect, useMemo, useState } from 'react'
import { readItem, writeItem } from '../../core/runtime/environment/storage.ts'
import { draftsKey } from '../../core/runtime/session/sign-in.ts'
import { useSession } from './hooks.ts'

interface Note<Value> {
  read(): Value | undefined
  /** Undefined forgets it. */
  write(value?: Value): void
}

type State<Value> = [Value, (next: Value) => void]

/**
 * A value in the tab's storage, for this user at this company, until they sign out. Never put a secret in one.
 * Here and below, nothing is kept without a name.
 */
export function useNote<Value>(name: string | undefined): Note<Value> {
  const session = useSession()
  const item = draftsKey(session)
  const key = [useStore(session.$user)?.uid, useStore(session.$company)?.uuid, name].join(':')
  const storage = name ? session.environment.tabStorage : undefined
  return useMemo(() => {
    function readAll(): Record<string, Value | undefined> {
      try {
        return { ...(JSON.parse(readItem(storage, item) ?? '') as Record<string, Value>) }
      } catch {
        return {}
      }
    }
    return {
      read: () => readAll()[key],
      write(value) {
        const all = readAll()
        if (all[key] !== value) writeItem(storage, item, JSON.stringify({ ...all, [key]: value }))
      },
    }
  }, [storage, item, key])
}

/** Gives a model's store what the tab has kept for it, and keeps each of its changes. */
export function useKeptStore<Value>(name: string | undefined, $store: WritableAtom<Value>): void {
  const note = useNote<Value>(name && `store ${name}`)
  useLayoutEffect(() => {
    const kept = note.read()
    if (kept) $store.set(kept)
    return $store.listen((value) => note.write(value || undefined))
  }, [note, $store])
}

let undoings: (() => void)[] | undefined

/** Runs `change`, and returns a function that puts back the kept state that it set. */
export function undoable(change: () => void): () => void {
  const made: (() => void)[] = (undoings = [])
  change()
  undoings = undefined
  return () => made.forEach((undo) => undo())
}

/** `useState` for what a person has typed or chosen: it outlasts a reload and Back. */
export function useKept<Value>(name: string, initial: Value): State<Value>
export function useKept<Value>(name?: string): State<Value | undefined>
export function useKept<Value>(name?: string, initial?: Value): State<Value | undefined> {
  const note = useNote<Value>(name)
  const found = useMemo(() => ({ note, value: note.read() }), [note])
  const [held, hold] = useState(found)
  const value = (held.note === note ? held : found).value ?? initial

  function set(next: Value | undefined): void {
    undoings?.push(() => set(value))
    note.write(next === initial ? undefined : next)
    hold({ note, value: next })
  }
  return [value, set]
}

/** The same for which dialog is open, which is forgotten once its screen is left. */
export function useOpened<Value = boolean>(name?: string): State<Value | undefined> {
  const note = useNote(name && `open ${name}`)
  const state = useKept<Value>(name && `open ${name}`)
  const [value] = state
  useEffect(() => {
    // A view that is drawn anew has read the note before the one that it replaces forgets it.
    if (value) note.write(value)
    return () => note.write()
  }, [note, value])
  return state
}
