export function total(cents) {
  return cents
}
