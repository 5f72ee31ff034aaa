// All that the settings window holds, as data, so that the tabs and the search show the same rows.
import type { ComponentProps, ReactNode } from 'react'
import { say, t } from '@shared/i18n'
import type { Overview, SettingsView, ToolDeclaration } from '@shared/ipc'
import { presets } from '@shared/presets'
import type { ItemChange } from '@shared/setting-changes'
import { verdicts, type PermissionKey } from '@shared/settings'
import { valueAt } from '@shared/value-at'
import { pageLanguage } from '../ui/locale'
import { BuiltinModels } from './BuiltinModels'
import { EditorChoice, editors } from './EditorChoice'
import { FILE_KEYS, fallbackOf } from './fallback'
import { FoundKeys } from './FoundKeys'
import { LanguageChoice, locales } from './LanguageChoice'
import { ListSetting } from './ListSetting'
import { McpServer } from './McpServer'
import { ModelForm } from './ModelForm'
import { hintOf, labelOf } from './names'
import { NumberSetting } from './NumberSetting'
import { Origin } from './Origin'
import { Presets } from './Presets'
import { SavedRules, TrustState } from './ProjectGrants'
import { Setting, type SettingProps } from './Setting'
import { StoreLimit } from './StoreLimit'
import { ThemeChoice, themes } from './ThemeChoice'

type Tab = 'models' | 'auto' | 'tools' | 'mcp' | 'permissions' | 'appearance'

interface Row {
  key: string
  /** What the search looks at, beside the key. */
  words: (string | undefined)[]
  node: ReactNode
}

export interface Section {
  tab: Tab
  title: string
  hint?: string
  /** Its rows draw their own frames. */
  bare?: boolean
  rows: Row[]
}

function valueRow(props: SettingProps): Row {
  const key = props.path.join('.')
  return { key, words: [props.title ?? labelOf(key), props.hint ?? hintOf(key)], node: <Setting {...props} /> }
}

const listRow = (view: SettingsView, list: ItemChange['list']): Row => ({
  key: list,
  words: [labelOf(list), hintOf(list), ...(valueAt(view.values, list.split('.')) as string[])],
  node: <ListSetting view={view} list={list} />,
})

const numberRow = (view: SettingsView, name: ComponentProps<typeof NumberSetting>['name']): Row => ({
  key: name,
  words: [t(`limits.${name}`), t(`limits.${name}.hint`)],
  node: <NumberSetting view={view} name={name} />,
})

function toolRow(view: SettingsView, tool: ToolDeclaration): Row {
  // A tool that names no path and no folder is never outside the project.
  const canLeave = tool.uses.some((use) => use === 'command' || use in FILE_KEYS)
  const fields = canLeave ? (['autoExecute', 'outsideWorkspace'] as const) : (['autoExecute'] as const)
  return {
    key: `tools.${tool.name}`,
    words: [say(tool.label), ...fields.flatMap((field) => [`tools.${tool.name}.${field}`, labelOf(`tool.${field}`)])],
    node: (
      <div className="tool-setting">
        <div>
          <p>{say(tool.label)}</p>
          <code className="muted">{tool.name}</code>
          {view.values.tools[tool.name]?.enabled === false && (
            <p className="setting-warning small">{t('ui.settings.toolOff')}</p>
          )}
        </div>
        {fields.map((field) => (
          <Setting
            key={field}
            view={view}
            path={['tools', tool.name, field]}
            title={labelOf(`tool.${field}`)}
            choices={verdicts}
            initial={fallbackOf(tool, field === 'autoExecute', view.values)}
          />
        ))}
      </div>
    ),
  }
}

const permissionRows = (view: SettingsView, place: 'cwd' | 'global'): Row[] =>
  (Object.keys(view.values.permissions) as PermissionKey[])
    .filter((key) => key.startsWith(place))
    .map((key) =>
      valueRow({
        view,
        path: ['permissions', key],
        choices: verdicts,
        initial: key === 'cwdReadFile' ? 'allow' : 'ask',
      }),
    )

function serverRows({ settings: view, project }: Overview): Row[] {
  if (!project || view.servers.length === 0)
    return [
      { key: 'mcpServers', words: [], node: <p className="muted">{t(project ? 'mcp.none' : 'mcp.noProject')}</p> },
    ]
  return view.servers.map((name) => ({
    key: `mcpServers.${name}`,
    words: [],
    node: <McpServer key={project.id} view={view} projectId={project.id} name={name} />,
  }))
}

export function sectionsOf(overview: Overview): Section[] {
  const { settings: view, project, model } = overview
  const ofProject = (row: (projectId: number) => Row): Row[] => (project ? [row(project.id)] : [])
  return [
    {
      tab: 'models',
      title: t('ui.models.connect'),
      hint: t('ui.models.connectHint'),
      bare: true,
      rows: [
        {
          key: 'model',
          words: [model, t('ui.models.provider'), t('ui.models.address'), t('ui.models.key')],
          node: (
            <>
              <FoundKeys model={model} />
              <ModelForm model={model} />
              {view.sources.model === 'project' && <Origin source="project" />}
            </>
          ),
        },
      ],
    },
    {
      tab: 'models',
      title: t('local.title'),
      hint: t('local.hint'),
      bare: true,
      rows: [{ key: 'builtin', words: [t('local.pickFile')], node: <BuiltinModels model={model} /> }],
    },
    {
      tab: 'models',
      title: t('limits.title'),
      rows: [numberRow(view, 'maxCost'), numberRow(view, 'retrySeconds')],
    },
    {
      tab: 'models',
      title: t('limits.subagents'),
      rows: [numberRow(view, 'subagents.parallel'), numberRow(view, 'subagents.maxSteps')],
    },
    {
      tab: 'auto',
      title: t('ui.section.presets'),
      bare: true,
      rows: [
        { key: 'presets', words: presets.map((preset) => t(`ui.preset.${preset}`)), node: <Presets view={view} /> },
      ],
    },
    {
      tab: 'auto',
      title: t('ui.section.rules', { project: project?.name ?? '' }),
      rows: ofProject((projectId) => ({
        key: 'rules',
        words: [t('ui.alwaysAllow'), ...view.rules.map(({ text }) => text)],
        node: <SavedRules projectId={projectId} rules={view.rules} />,
      })),
    },
    {
      tab: 'auto',
      title: t('ui.section.commands'),
      rows: [
        valueRow({ view, path: ['commands', 'allowReadOnly'], initial: true }),
        listRow(view, 'commands.allow'),
        listRow(view, 'commands.deny'),
      ],
    },
    {
      tab: 'auto',
      title: t('ui.section.each'),
      hint: t('ui.section.each.hint'),
      rows: view.tools.map((tool) => toolRow(view, tool)),
    },
    {
      tab: 'tools',
      title: t('ui.section.tools'),
      hint: t('ui.section.tools.hint'),
      rows: view.tools.map(({ name, label, description }) =>
        valueRow({
          view,
          path: ['tools', name, 'enabled'],
          initial: true,
          title: say(label),
          hint: pageLanguage === 'en' ? description : undefined,
        }),
      ),
    },
    {
      tab: 'tools',
      title: t('computer.section'),
      rows: [valueRow({ view, path: ['computer', 'enabled'], initial: false })],
    },
    {
      tab: 'tools',
      title: t('store.section'),
      rows: [
        { key: 'undo.storeMegabytes', words: [t('store.limit'), t('store.hint')], node: <StoreLimit view={view} /> },
      ],
    },
    { tab: 'mcp', title: t('mcp.section'), hint: t('mcp.hint'), rows: serverRows(overview) },
    {
      tab: 'permissions',
      title: t('ui.section.cwd'),
      hint: t('ui.section.cwd.hint'),
      rows: permissionRows(view, 'cwd'),
    },
    { tab: 'permissions', title: t('ui.section.global'), rows: permissionRows(view, 'global') },
    {
      tab: 'permissions',
      title: t('ui.section.sandbox'),
      rows: [
        valueRow({ view, path: ['sandbox', 'mode'], choices: ['off', 'workspace'], initial: 'off' }),
        listRow(view, 'sandbox.allowHosts'),
        listRow(view, 'sandbox.allowWrite'),
      ],
    },
    {
      tab: 'permissions',
      title: t('ui.section.places'),
      rows: [listRow(view, 'additionalDirectories'), listRow(view, 'secretFiles')],
    },
    {
      tab: 'permissions',
      title: t('ui.section.trust', { project: project?.name ?? '' }),
      rows: ofProject((projectId) => ({
        key: 'trust',
        words: [],
        node: <TrustState projectId={projectId} view={view} />,
      })),
    },
    {
      tab: 'appearance',
      title: t('ui.section.theme'),
      bare: true,
      rows: [
        {
          key: 'theme',
          words: themes.map(({ theme }) => t(`ui.theme.${theme}`)),
          node: <ThemeChoice overview={overview} />,
        },
      ],
    },
    {
      tab: 'appearance',
      title: t('ui.section.language'),
      bare: true,
      rows: [
        {
          key: 'locale',
          words: locales.map((locale) => t(`ui.language.${locale}`)),
          node: <LanguageChoice overview={overview} />,
        },
      ],
    },
    {
      tab: 'appearance',
      title: t('editor.section'),
      rows: [
        {
          key: 'editor',
          words: [t('editor.label'), ...editors.map((editor) => t(`editor.${editor}`))],
          node: <EditorChoice overview={overview} />,
        },
      ],
    },
  ]
}

/** Keeps the rows that have every word of `query`, and the sections that still have a row. */
export function narrow(sections: Section[], query: string): Section[] {
  const wanted = query.toLowerCase().split(/\s+/)
  const matches = ({ tab, title }: Section, { key, words }: Row) => {
    const text = [t(`ui.tab.${tab}`), title, key, ...words].join(' ').toLowerCase()
    return wanted.every((word) => text.includes(word))
  }
  return sections
    .map((section) => ({ ...section, rows: section.rows.filter((row) => matches(section, row)) }))
    .filter(({ rows }) => rows.length > 0)
}
