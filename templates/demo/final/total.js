const PERCENT_OFF = new Map([['TEN', 10]])

export function total(cents, code) {
  return Math.round(cents * (1 - (PERCENT_OFF.get(code) ?? 0) / 100))
}
