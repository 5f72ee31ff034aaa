export const memorySchema = ``
