export const memoryWindow = {}
