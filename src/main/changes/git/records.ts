// A file's name need not be UTF-8, so names travel to and from git as bytes, with `-z`.
import { decodeName, nativePath } from '../../base/file-names'

export const toRecords = (records: string[]): Buffer =>
  Buffer.concat(records.flatMap((record) => [Buffer.from(nativePath(record)), Buffer.of(0)]))

export const fromRecords = (bytes: Buffer): string[] =>
  bytes
    .toString('latin1')
    .split('\0')
    .slice(0, -1)
    .map((record) =>
      /[^ -~\t]/.test(record)
        ? record
            .split('/')
            .map((part) => decodeName(Buffer.from(part, 'latin1')))
            .join('/')
        : record,
    )
