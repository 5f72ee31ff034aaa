import type { Image } from '@shared/views'

export const sourceOf = ({ mediaType, base64 }: Image): string => `data:${mediaType};base64,${base64}`
