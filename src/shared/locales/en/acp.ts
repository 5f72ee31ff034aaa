export const acp = {}
