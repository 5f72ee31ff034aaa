// `outrigger/api` as users' extensions get it. It holds all of zod, so a start, which needs only a part, must not load it.
export * from './index'
