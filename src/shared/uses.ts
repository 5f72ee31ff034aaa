/** The kinds of thing that a call can need. `Need` in the tool API says what each means. */
export type Use =
  | 'read'
  | 'write'
  | 'removeFile'
  | 'removeDir'
  | 'command'
  | 'input'
  | 'lookup'
  | 'record'
  | 'document'
  | 'agent'
  | 'action'
  | 'host'
