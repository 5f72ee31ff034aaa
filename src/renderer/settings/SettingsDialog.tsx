import './settings.css'
import { Cpu, Palette, Plug, Shield, Wrench, Zap } from 'lucide-react'
import { Tabs } from 'radix-ui'
import { Fragment, useEffect, useState } from 'react'
import { t } from '@shared/i18n'
import type { Overview } from '@shared/ipc'
import { act } from '../state/app'
import { setSettingsOpen } from '../state/layout'
import { Callout } from '../ui/Callout'
import { Modal } from '../ui/frames'
import { filterSections, sectionsOf, type Section } from './sections'

const tabs = [
  { tab: 'models', Icon: Cpu },
  { tab: 'auto', Icon: Zap },
  { tab: 'tools', Icon: Wrench },
  { tab: 'mcp', Icon: Plug },
  { tab: 'permissions', Icon: Shield },
  { tab: 'appearance', Icon: Palette },
] as const

const Sections = ({ sections, namesTab }: { sections: Section[]; namesTab?: boolean }) => (
  <div className="settings-sections">
    {sections.map(({ tab, title, hint, bare, rows }) => (
      <section key={tab + title} aria-label={title}>
        <div>
          {namesTab && <p className="muted small">{t(`ui.tab.${tab}`)}</p>}
          <h3>{title}</h3>
          {hint && <p className="muted">{hint}</p>}
        </div>
        <div className={bare ? 'stack' : 'settings-rows'}>
          {rows.map(({ key, node }) => (
            <Fragment key={key}>{node}</Fragment>
          ))}
        </div>
      </section>
    ))}
  </div>
)

export default function SettingsDialog({ overview }: { overview: Overview }) {
  const [openTab, setOpenTab] = useState('models')
  const [query, setQuery] = useState('')
  // A running turn may have saved a rule since the last push.
  useEffect(() => act('settings.refresh', undefined), [])
  const sections = filterSections(sectionsOf(overview), query)
  const searching = query.trim() !== ''

  function open(tab: string) {
    setOpenTab(tab)
    setQuery('')
  }

  const search = (
    <input
      className="input settings-search"
      type="search"
      aria-label={t('ui.settings.search')}
      placeholder={t('ui.settings.search')}
      value={query}
      onChange={({ target }) => setQuery(target.value)}
    />
  )

  return (
    <Modal className="settings" title={t('ui.settings')} tools={search} onClose={() => setSettingsOpen(false)}>
      <Tabs.Root
        className="settings-body"
        value={searching ? '' : openTab}
        onValueChange={open}
        // Tab passes through the list on its way from the search to the results.
        activationMode={searching ? 'manual' : 'automatic'}
        orientation="vertical"
      >
        <Tabs.List className="settings-tabs" aria-label={t('ui.settings')}>
          {tabs.map(({ tab, Icon }) => (
            <Tabs.Trigger key={tab} className="item" value={tab}>
              <Icon aria-hidden />
              {t(`ui.tab.${tab}`)}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        <div key={searching ? '' : openTab} className="settings-page stack">
          {overview.settingsProblems.map((problem, index) => (
            <Callout key={index} {...problem} />
          ))}
          {searching && <Sections sections={sections} namesTab />}
          {sections.length === 0 && (
            <p className="centered muted" role="status">
              {t('ui.settings.noMatch', { query: query.trim() })}
            </p>
          )}
          {tabs.map(({ tab }) => (
            <Tabs.Content key={tab} value={tab} tabIndex={-1}>
              <Sections sections={sections.filter((section) => section.tab === tab)} />
            </Tabs.Content>
          ))}
          <p className="settings-file muted small">{t('ui.settingsFile', { file: overview.settingsFile })}</p>
        </div>
      </Tabs.Root>
    </Modal>
  )
}
