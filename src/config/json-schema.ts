import * as z from 'zod'

export type JsonSchema = z.core.JSONSchema.JSONSchema

/** `schema` as JSON Schema, in its long forms. A node that also has a short form names its type as `shorthand`. */
export function describeSchema(schema: z.ZodType): JsonSchema {
  return z.toJSONSchema(schema, {
    target: 'draft-7',
    override: ({ zodSchema, jsonSchema }) => {
      if (!(zodSchema instanceof z.ZodObject)) return
      // zod lists the keys that have a value after parsing. A user must write only those without a default.
      jsonSchema.required = Object.keys(zodSchema.shape).filter(
        (key) => !z.safeParse(zodSchema.shape[key], undefined).success,
      )
    },
  })
}

/** The JSON Schema for editors, which also takes the short forms and empty values. */
export function editorSchema(schema: z.ZodType): string {
  const widen = (key: string, node: JsonSchema): JsonSchema => {
    if (typeof node?.type !== 'string' || key === 'propertyNames') return node
    const { shorthand = [], ...rest } = node
    const type = [node.type, shorthand, 'null'].flat() as never
    return { ...rest, type, ...(node.enum && { enum: [...node.enum, null] }) }
  }
  return `${JSON.stringify(describeSchema(schema), widen, 2)}\n`
}
