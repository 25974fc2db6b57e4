import { createServer } from 'node:http'
import { describePrice, page } from './page.js'
import { OrderError, priceOrder } from './prices.js'

function answer({ pathname, searchParams }) {
  if (pathname === '/health') return [200, 'ok']
  if (pathname === '/') return [200, page()]
  if (pathname !== '/order') return [404, page('There is no such page.')]
  try {
    return [200, page(describePrice(priceOrder(searchParams.get('tea'), Number(searchParams.get('packs')))))]
  } catch (error) {
    if (!(error instanceof OrderError)) throw error
    return [400, page(error.message)]
  }
}

const server = createServer((request, response) => {
  const [status, body] = answer(new URL(`http://localhost${request.url}`))
  response.writeHead(status, { 'content-type': 'text/html; charset=utf-8' }).end(body)
})

server.listen(process.env.PORT ?? 3000, '127.0.0.1', () => {
  console.log(`The shop is open at http://127.0.0.1:${server.address().port}`)
})
