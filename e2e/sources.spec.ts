import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from './support/app'

test('Settings list what was picked up, and switch a file off', async ({ world }) => {
  const files = {
    'AGENTS.override.md': 'Prices are whole cents.',
    'AGENTS.md': 'Other advice.',
    '.cursor/rules/react.mdc': '---\nglobs: *.tsx\n---\nUse hooks.',
    '.claude/commands/fix.md': 'Mend $1.',
    '.claude/agents/scout.md': '---\nmodel: haiku\n---\nLook around.',
    '.claude/settings.json': '{"permissions":{"deny":["Bash(curl:*)"],"allow":["WebSearch"]}}',
  }
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(world.project, name)), { recursive: true })
    writeFileSync(join(world.project, name), text)
  }
  world.connect()
  const { page, openSettings } = await world.launch()
  await openSettings('Your set-up')
  const override = page.getByRole('checkbox', { name: 'AGENTS.override.md', exact: true })
  const agents = page.getByRole('checkbox', { name: 'AGENTS.md', exact: true })
  await expect(override).toHaveAccessibleDescription(/tokens in every request/)
  await expect(agents).toHaveAccessibleDescription(/Not used/)
  await expect(page.getByText('may never match')).toHaveCount(0)
  await override.click()
  await expect(override).toHaveAccessibleDescription(/Switched off/)
  await expect(agents).toHaveAccessibleDescription(/tokens in every request/)
})
