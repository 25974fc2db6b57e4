import { TEAS } from './prices.js'

const euros = (cents) => `€${(cents / 100).toFixed(2)}`

export function describePrice({ goods, shipping, total }) {
  return `Tea ${euros(goods)} + shipping ${euros(shipping)} = ${euros(total)}`
}

export function page(message = '') {
  const options = [...TEAS].map(([tea, cents]) => `<option value="${tea}">${tea}, ${euros(cents)}</option>`)
  return `<!doctype html>
<html lang="en">
<title>Tea shop</title>
<h1>Tea shop</h1>
<form action="/order">
  <label>Tea <select name="tea">${options.join('')}</select></label>
  <label>Packs <input name="packs" type="number" value="1"></label>
  <button>Price it</button>
</form>
<p role="status">${message}</p>
</html>
`
}
