export type Exhibits = object
