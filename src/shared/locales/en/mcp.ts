export const mcp = {}
