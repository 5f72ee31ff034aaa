// The limit stands apart from the channel that enforces it, so that the composer can read it without loading the schemas.
export const ATTACHMENT_LIMIT = { count: 20, textLength: 1_000_000, imageBase64Length: 5_000_000 }
