import { zhCN } from '../src/shared/locales/zh-CN'
import { expect, test } from './support/app'
import { edit, read, run } from './support/repository'

const menuLabels = (app) =>
  app.evaluate(({ Menu }) =>
    Menu.getApplicationMenu()
      .items.flatMap((menu) => [menu, ...menu.submenu.items])
      .flatMap(({ label }) => label || []),
  )

test("the window and the menus follow the system's language or the setting, and the model reads English", async ({
  world,
}, testInfo) => {
  test.skip(process.platform !== 'linux', "Only there do variables set the system's language.")
  world.model.push(read, edit, run('npm test'))
  const { app, page, button } = await world.launch(undefined, { LANGUAGE: 'zh_CN', LANG: 'zh_CN.UTF-8' })
  const message = page.getByRole('textbox', { name: '消息', exact: true })
  await message.fill('修复购物车')
  await expect(button('发送')).toBeEnabled()
  await message.press('Enter')
  await expect(page.locator('.monaco-diff-editor')).toContainText('quantity')
  await page.screenshot({ path: testInfo.outputPath('review.png') })
  await button('全部接受').click()
  await button('拒绝').click()
  await expect(button('撤销轮次')).toBeVisible()
  expect((await menuLabels(app)).filter((label) => !/\p{sc=Han}/u.test(label))).toEqual([])
  expect(JSON.stringify(world.model.requests.at(-1)).replaceAll('修复购物车', '')).not.toMatch(/\p{sc=Han}/u)

  await button('设置').click()
  await page.getByRole('tab', { name: '工具', exact: true }).click()
  await expect(page.getByRole('tabpanel')).toContainText(zhCN['tool.read_file.label'])
  await page.screenshot({ path: testInfo.outputPath('tools.png') })
  await page.getByRole('tab', { name: '外观' }).click()
  await page.getByRole('radio', { name: 'English' }).click()
  await expect(button('Undo turn')).toBeVisible()
  expect(await menuLabels(app)).toContain('Copy')
})

test('a settings file that is half saved changes neither the language nor the theme', async ({ world }) => {
  world.connect(undefined, { locale: 'zh-CN', theme: 'dark' })
  const { app, page, button } = await world.launch()
  const background = () => app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getBackgroundColor())
  await expect(button('设置')).toBeVisible()
  expect(await background()).toBe('#17181B')
  world.writeSettings('{ "locale": ')
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].emit('focus'))
  await expect(page.getByText(/settings\.json/)).toContainText(/\p{sc=Han}/u)
  expect(await app.evaluate(({ nativeTheme }) => nativeTheme.themeSource)).toBe('dark')
})
