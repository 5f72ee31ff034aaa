// A tool's arguments as the JSON Schema that a model is given.
import { z } from 'zod'
import type { Tool } from './tool'

const schemas = new WeakMap<Tool, z.core.JSONSchema.JSONSchema>()

export function jsonSchemaOf(tool: Tool): z.core.JSONSchema.JSONSchema {
  if (tool.foreignSchema) return tool.foreignSchema
  const schema =
    schemas.get(tool) ??
    z.toJSONSchema(tool.schema, {
      io: 'input',
      // These would only lengthen every request.
      override: ({ jsonSchema }) => {
        if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum
      },
    })
  delete schema.$schema
  schemas.set(tool, schema)
  return schema
}
