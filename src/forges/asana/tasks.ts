// Tasks and their subtasks in Asana. Every function throws a `ServiceFailed`.
import * as z from 'zod'
import { httpError, noResponseError } from '../../git/service-failure.ts'
import { type Call, callJson, NoResponseError, type Service } from '../http.ts'

export const ASANA: Service = {
  name: 'Asana',
  url: 'https://app.asana.com/api/1.0',
  tokenVariable: 'ASANA_ACCESS_TOKEN',
  urlVariable: 'ASANA_API_URL',
  authorize: (token) => `Bearer ${token}`,
}

const task = z.object({
  gid: z.string().regex(/^\d+$/),
  name: z.string(),
  completed: z.boolean(),
  created_at: z.string(),
})
const taskResponse = z.object({ data: task }).transform(({ data }) => data)
const page = z.object({ data: z.array(task), next_page: z.object({ offset: z.string() }).nullish() })
const errorResponse = z.object({ errors: z.array(z.object({ message: z.string() })) })
const FIELDS = 'opt_fields=name,completed,created_at'

export type AsanaTask = z.output<typeof task>

export async function getTask(gid: string): Promise<AsanaTask> {
  return call({ method: 'GET', path: `/tasks/${gid}?${FIELDS}` }, taskResponse)
}

/** Includes completed subtasks. Reads every page, or throws. */
export async function fetchSubtasks(gid: string): Promise<AsanaTask[]> {
  const all: AsanaTask[] = []
  for (let after = ''; ; ) {
    const { data, next_page } = await call(
      { method: 'GET', path: `/tasks/${gid}/subtasks?${FIELDS}&limit=100${after}` },
      page,
    )
    all.push(...data)
    if (!next_page) return all
    after = `&offset=${encodeURIComponent(next_page.offset)}`
  }
}

export async function addSubtask(
  parent: string,
  data: { name: string; notes: string; completed: boolean },
): Promise<AsanaTask> {
  return call({ method: 'POST', path: `/tasks/${parent}/subtasks?${FIELDS}`, body: { data } }, taskResponse)
}

export async function changeTask(gid: string, data: { name?: string; completed?: boolean }): Promise<AsanaTask> {
  return call({ method: 'PUT', path: `/tasks/${gid}?${FIELDS}`, body: { data } }, taskResponse)
}

export async function deleteTask(gid: string): Promise<void> {
  await call({ method: 'DELETE', path: `/tasks/${gid}` }, z.unknown())
}

async function call<T>(request: Call, schema: z.ZodType<T>): Promise<T> {
  const loginHint = `Set ${ASANA.tokenVariable} to a token that is valid.`
  const attempt = {
    service: ASANA.name,
    method: request.method,
    path: request.path?.replace(/\?.*/, '') ?? '',
    loginHint,
  }
  const { status, headers, body } = await callJson(ASANA, request).catch((error: unknown) => {
    throw error instanceof NoResponseError ? noResponseError(attempt, error.message) : error
  })
  if (status >= 300) {
    const detail = errorResponse.safeParse(body).data?.errors[0]?.message.slice(0, 400) ?? ''
    throw httpError(attempt, status, headers, detail)
  }
  const { success, data } = schema.safeParse(body)
  if (!success) throw noResponseError(attempt, 'its answer has an unexpected form')
  return data
}
