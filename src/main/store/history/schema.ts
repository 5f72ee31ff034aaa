export const historySchema = ``
