// The reader's place in a view, kept for each entry of the browser's history, so that Back returns to it.
import { useLayoutEffect, useMemo, useState } from 'preact/hooks'

const places = new Map<string, unknown>()
const USER_INPUT = ['wheel', 'pointerdown', 'keydown']

// The browser would scroll before the view is drawn.
history.scrollRestoration = 'manual'

function useKey(name: string): string {
  return useMemo(() => {
    if (!history.state) history.replaceState(Math.random(), '')
    return `${history.state} ${name}`
  }, [name])
}

/** Like `useState`. A link to the view starts from `initial` again. */
export function useHistoryState<T>(name: string, initial: T): [T, (value: T) => void] {
  const key = useKey(name)
  const [, rerender] = useState<object>()
  const keep = (value: T): void => {
    places.set(key, value)
    rerender({})
  }
  return [(places.get(key) as T | undefined) ?? initial, keep]
}

/** Keeps the scroll position of a box, or of the page. On a first visit it is `start`. */
export function useScrollRestoration(
  name: string,
  find: () => HTMLElement,
  start = (): Position => ({ left: 0, top: 0 }),
): void {
  const key = useKey(name)
  useLayoutEffect(() => {
    const box = find()
    const position = (places.get(key) as Position | undefined) ?? start()
    const listening = new AbortController()
    const { signal } = listening
    // A view that loads its data is too short at first.
    const growth = new ResizeObserver(() => restore())
    const restore = (): void => {
      box.scrollTo(position)
      if (box.scrollTop >= Math.floor(position.top)) growth.disconnect()
    }
    growth.observe(box)
    restore()
    for (const type of USER_INPUT) addEventListener(type, () => growth.disconnect(), { signal, passive: true })
    const save = (): unknown => places.set(key, { left: box.scrollLeft, top: box.scrollTop })
    const scrolled = box === document.documentElement ? document : box
    scrolled.addEventListener('scroll', save, { signal })
    return () => {
      listening.abort()
      growth.disconnect()
    }
  }, [key])
}

export interface Position {
  left: number
  top: number
}
