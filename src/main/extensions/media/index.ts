import { defineExtension } from '../../api'
import { cropImage } from './crop'
import { generateImage } from './generate'
import { removeBackground } from './remove-background'
import { resizeImage } from './resize'
import { rotateImage } from './rotate'

export const media = defineExtension({ tools: [cropImage, resizeImage, rotateImage, removeBackground, generateImage] })
