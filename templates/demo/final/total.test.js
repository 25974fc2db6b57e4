import assert from 'node:assert/strict'
import { test } from 'node:test'
import { total } from './total.js'

test('the total is the price', () => assert.equal(total(1000), 1000))
test('TEN takes a tenth off', () => assert.equal(total(1000, 'TEN'), 900))
test('an unknown code changes nothing', () => assert.equal(total(1000, 'NOPE'), 1000))
