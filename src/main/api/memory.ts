export interface Memory {
  wake(): string
}
