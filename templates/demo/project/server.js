import { createServer } from 'node:http'
import { total } from './total.js'

createServer((request, response) => {
  const query = new URL(request.url, 'http://localhost').searchParams
  response.end(String(total(Number(query.get('cents')), query.get('code'))))
}).listen(process.env.PORT, '127.0.0.1')
