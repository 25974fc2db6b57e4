/** The price of 100 g, in cents. */
export const TEAS = new Map([
  ['assam', 450],
  ['sencha', 720],
  ['oolong', 980],
])

const SHIPPING = 490

export class OrderError extends Error {}

export function priceOrder(tea, packs) {
  if (!TEAS.has(tea)) throw new OrderError('Choose a tea from the list.')
  if (!Number.isInteger(packs) || packs < 1 || packs > 99) throw new OrderError('Order from 1 to 99 packs.')
  const goods = TEAS.get(tea) * packs
  return { goods, shipping: SHIPPING, total: goods + SHIPPING }
}
