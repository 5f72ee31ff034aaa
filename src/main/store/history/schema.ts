import { TOKENIZER } from '../search/terms'

/** The row id is the entry's. The text stays in `entries` alone. */
export const historySchema = `
  CREATE VIRTUAL TABLE history_index USING fts5 (terms, content = '', contentless_delete = 1, tokenize = '${TOKENIZER}');

  CREATE TRIGGER history_forgets AFTER DELETE ON entries BEGIN
    DELETE FROM history_index WHERE rowid = old.id;
  END;
  `
