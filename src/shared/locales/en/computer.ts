export const computer = {}
