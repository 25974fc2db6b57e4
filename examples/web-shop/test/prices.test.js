import assert from 'node:assert/strict'
import { test } from 'node:test'
import { OrderError, priceOrder } from '../src/prices.js'

test('an order costs its packs and the shipping', () => {
  assert.deepEqual(priceOrder('sencha', 2), { goods: 1440, shipping: 490, total: 1930 })
})

test('an unknown tea or an impossible number of packs is refused', () => {
  assert.throws(() => priceOrder('coffee', 1), OrderError)
  for (const packs of [0, 1.5, 100, Number.NaN]) assert.throws(() => priceOrder('assam', packs), OrderError)
})
