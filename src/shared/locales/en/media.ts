export const media = {
  'tool.crop_image.label': 'Crop images',
  'tool.resize_image.label': 'Resize images',
  'tool.rotate_image.label': 'Rotate images',
  'tool.remove_background.label': 'Remove image backgrounds',
  'tool.generate_image.label': 'Generate images',

  'tool.crop_image': 'Crop {{path}}',
  'tool.resize_image': 'Resize {{path}}',
  'tool.rotate_image': 'Rotate {{path}} by {{angle}}°',
  'tool.remove_background': 'Remove the background of {{path}}',
  'tool.generate_image': 'Generate {{path}}',

  'media.size': '{{width}} × {{height}}',
  'media.alreadyTransparent': 'already transparent',
  'media.compare': 'Show {{path}} before and after',
}
