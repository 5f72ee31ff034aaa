export interface PastConversations {
  search(query: string): Promise<unknown>
}
