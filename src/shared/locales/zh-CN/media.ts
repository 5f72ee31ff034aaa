export const media = {
  'tool.crop_image.label': '裁剪图像',
  'tool.resize_image.label': '调整图像大小',
  'tool.rotate_image.label': '旋转图像',
  'tool.remove_background.label': '移除图像背景',
  'tool.generate_image.label': '生成图像',

  'tool.crop_image': '裁剪 {{path}}',
  'tool.resize_image': '调整 {{path}} 的大小',
  'tool.rotate_image': '将 {{path}} 旋转 {{angle}}°',
  'tool.remove_background': '移除 {{path}} 的背景',
  'tool.generate_image': '生成 {{path}}',

  'media.size': '{{width}} × {{height}}',
  'media.alreadyTransparent': '已是透明背景',
  'media.compare': '显示 {{path}} 的前后对比',
}
