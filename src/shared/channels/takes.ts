import { z } from 'zod'

export const id = z.string().min(1).max(200)
export const projectId = z.int()

/** `reply` exists only as a type; the tuple keeps an `undefined` in it. */
export const takes = <Schema extends z.ZodType>(schema: Schema) => ({
  gives: <Reply = void>(): { schema: Schema; reply?: [Reply] } => ({ schema }),
})
