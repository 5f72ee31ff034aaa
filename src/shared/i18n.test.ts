import { afterEach, expect, test } from 'vitest'
import { inEnglish, languageFor, phrase, say, setLanguage } from './i18n'
import { en } from './locales/en'
import { zhCN } from './locales/zh-CN'

afterEach(() => setLanguage('en'))

const placeholdersOf = (catalogue) =>
  Object.fromEntries(
    Object.entries(catalogue)
      // Chinese has one plural form.
      .filter(([key]) => !key.endsWith('_one'))
      .map(([key, text]) => [key, text.trim() ? [...new Set(text.match(/{{.*?}}/g))].sort() : 'empty']),
  )

test('Chinese has every string, with the same placeholders', () => {
  expect(placeholdersOf(zhCN)).toEqual(placeholdersOf(en))
})

test('people read Chinese while the model reads English', async () => {
  await setLanguage('zh-CN')
  const text = phrase('summary.files', { count: 1 })
  expect([say(text), inEnglish(text)]).toEqual([expect.stringMatching(/^1 个/), '1 file'])
})

test.each([
  ['system', ['zh-Hans-CN'], 'zh-CN'],
  ['system', ['ja', 'zh_CN', 'en'], 'zh-CN'],
  ['system', ['en-US', 'zh-CN'], 'en'],
  ['system', ['zh-TW'], 'en'],
  ['system', [], 'en'],
  ['en', ['zh-CN'], 'en'],
])('locale %s on a system with %j gives %s', (setting, preferred, language) => {
  expect(languageFor(setting, preferred)).toBe(language)
})
