// Guesses whether the project's commands share an external service, in which case they must not run concurrently.

import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Crew } from '../runtime/crew.ts'
import { readIfExists } from '../system/files.ts'

const SERVICE = /^(export )?\w*(DATABASE|DB_|POSTGRES|MYSQL|MONGO|REDIS|AMQP|KAFKA)\w*=|^PG(HOST|DATABASE)=/m
const SERVICE_FILES = [
  'compose.yaml',
  'compose.yml',
  'docker-compose.yaml',
  'docker-compose.yml',
  'config/database.yml',
]

export function mayShareServices({ root, setup }: Crew): boolean {
  const read = (path: string): string => readIfExists(join(root, path), ['EISDIR', 'ENOTDIR']) ?? ''
  const variables = [...Object.keys(process.env), ...setup.requiredEnv].map((name) => `${name}=`)
  const settings = [...variables, ...['.env', '.env.local', '.env.test'].map(read)]
  return settings.some((text) => SERVICE.test(text)) || SERVICE_FILES.some((path) => existsSync(join(root, path)))
}
