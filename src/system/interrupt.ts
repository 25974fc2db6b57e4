export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP']

/** Aborts at any of `names`. With `once`, a repeated signal ends the process, and with `on` it is ignored. */
export function abortOnSignals(listen: 'on' | 'once', names = STOP_SIGNALS): AbortSignal {
  const controller = new AbortController()
  for (const name of names) process[listen](name, () => controller.abort())
  return controller.signal
}
