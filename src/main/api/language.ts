export type Language = object
