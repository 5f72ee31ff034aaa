export type Screen = object
