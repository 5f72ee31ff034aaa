export const acp = (): Promise<number> => Promise.resolve(1)
