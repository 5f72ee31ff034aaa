export interface ImageRequest {
  prompt: string
  /** PNG files that the model starts from. */
  references: Uint8Array[]
}

export interface ImageModel {
  /** `PROVIDER/ID`. */
  name: string
  /** Gives the bytes of an image file. It asks nobody: call `context.require` first. Fails with a `ToolError`. */
  generate(request: ImageRequest, signal: AbortSignal): Promise<Uint8Array>
}
