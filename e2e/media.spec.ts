import { join } from 'node:path'
import sharp from 'sharp'
import { expect, test } from './support/app'

test('an edited image shows before and after in the review, then in the conversation', async ({ world }) => {
  const logo =
    '<svg width="300" height="200"><rect width="300" height="200" fill="white"/><circle cx="150" cy="100" r="70" fill="teal"/></svg>'
  await sharp(Buffer.from(logo)).toFile(join(world.project, 'logo.png'))
  world.model.push({ name: 'remove_background', args: { path: 'logo.png', output_path: 'logo.png' } })
  const { send, review, button, conversation, page } = await world.launch()
  await send('Cut out the logo')
  await expect(review.locator('img')).toHaveCount(2)
  const after = await review.locator('img').last().getAttribute('src')
  expect((await sharp(Buffer.from(after.split(',')[1], 'base64')).stats()).isOpaque).toBe(false)

  await button('Accept all').click()
  await expect(conversation.locator('img')).toHaveAttribute('src', after)
  await button('Show logo.png before and after').click()
  await expect(page.locator('.state-card img')).toHaveCount(2)
})
