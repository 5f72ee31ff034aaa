// The kinds of row that the settings window is made of.
import { Monitor, Moon, Sun, type LucideIcon } from 'lucide-react'
import { RadioGroup } from 'radix-ui'
import { useId, type ComponentProps, type ReactNode } from 'react'
import { say, t } from '@shared/i18n'
import type { Overview, SettingsView, ToolDeclaration } from '@shared/ipc'
import type { ItemChange, ValueChange } from '@shared/setting-changes'
import { verdicts, type PermissionKey, type Source } from '@shared/settings'
import { valueAt } from '@shared/value-at'
import { useRequest } from '../state/requests'
import { Failure } from '../ui/Callout'
import { ListSetting } from './ListSetting'
import { McpServer } from './McpServer'
import { hintOf, labelOf } from './names'
import { NumberSetting } from './NumberSetting'
import { fallbackOf, FILE_KEYS, Setting, type SettingProps } from './Setting'

/** The source of a value that has a form of its own. */
export const SettingSource = ({ source }: { source?: Source }) =>
  source === 'project' ? (
    <p className="setting-warning small">{t('ui.source.projectSets')}</p>
  ) : (
    <p className="muted small">{t('ui.source.from', { source: t(`ui.source.${source ?? 'default'}`) })}</p>
  )

interface Tile {
  value: string
  text: string
  Icon?: LucideIcon
}

interface TileChoiceProps {
  name: 'theme' | 'locale'
  label: string
  tiles: Tile[]
  chosen: string
}

/** A setting whose few values are all in sight. */
function TileChoice({ name, label, tiles, chosen }: TileChoiceProps) {
  const { error, request } = useRequest()
  // The tiles are the values of this setting, and the channel's schema checks the pair again.
  const choose = (value: string) => void request('settings.change', { path: [name], value } as ValueChange)
  return (
    <>
      <RadioGroup.Root className="tiles" aria-label={label} value={chosen} onValueChange={choose}>
        {tiles.map(({ value, text, Icon }) => (
          <RadioGroup.Item key={value} value={value}>
            {Icon && <Icon aria-hidden />}
            {text}
          </RadioGroup.Item>
        ))}
      </RadioGroup.Root>
      <Failure error={error} />
    </>
  )
}

export const editors = ['auto', 'vscode', 'cursor', 'zed', 'jetbrains'] as const

export function EditorChoice({ overview: { editor, settings } }: { overview: Overview }) {
  const id = useId()
  const { error, request } = useRequest()
  const choose = (value: string) =>
    void request('settings.change', { path: ['editor'], value: editors.find((known) => known === value) })

  return (
    <div className="setting">
      <div>
        <label htmlFor={id}>{t('editor.label')}</label>
        <p className="muted small">{Array.isArray(editor) ? <code>{editor.join(' ')}</code> : t('editor.hint')}</p>
      </div>
      <p className="setting-source muted small">{t(`ui.source.${settings.sources.editor ?? 'default'}`)}</p>
      <select
        id={id}
        className="input editor-choice"
        value={Array.isArray(editor) ? 'own' : editor}
        onChange={({ target }) => choose(target.value)}
      >
        {editors.map((known) => (
          <option key={known} value={known}>
            {t(`editor.${known}`)}
          </option>
        ))}
        {Array.isArray(editor) && <option value="own">{t('editor.own')}</option>}
      </select>
      <Failure error={error} />
    </div>
  )
}

export interface Row {
  key: string
  /** What the search looks at, beside the key. */
  words: (string | undefined)[]
  node: ReactNode
}

export function valueRow(props: SettingProps): Row {
  const key = props.path.join('.')
  return { key, words: [props.title ?? labelOf(key), props.hint ?? hintOf(key)], node: <Setting {...props} /> }
}

export const listRow = (view: SettingsView, list: ItemChange['list']): Row => ({
  key: list,
  words: [labelOf(list), hintOf(list), ...(valueAt(view.values, list.split('.')) as string[])],
  node: <ListSetting view={view} list={list} />,
})

export const numberRow = (view: SettingsView, name: ComponentProps<typeof NumberSetting>['name']): Row => ({
  key: name,
  words: [t(`limits.${name}`), t(`limits.${name}.hint`)],
  node: <NumberSetting view={view} name={name} />,
})

export function toolRow(view: SettingsView, tool: ToolDeclaration): Row {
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

export const permissionRows = (view: SettingsView, place: 'cwd' | 'global'): Row[] =>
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

export function serverRows({ settings: view, project }: Overview): Row[] {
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

const themeIcons = [
  ['system', Monitor],
  ['light', Sun],
  ['dark', Moon],
] as const

export function themeRow({ theme, settings }: Overview): Row {
  const tiles = themeIcons.map(([value, Icon]) => ({ value, Icon, text: t(`ui.theme.${value}`) }))
  return {
    key: 'theme',
    words: tiles.map(({ text }) => text),
    node: (
      <>
        <TileChoice name="theme" label={t('ui.section.theme')} tiles={tiles} chosen={theme} />
        <SettingSource source={settings.sources.theme} />
      </>
    ),
  }
}

export function languageRow({ locale }: Overview): Row {
  const tiles = (['system', 'en', 'zh-CN'] as const).map((value) => ({ value, text: t(`ui.language.${value}`) }))
  return {
    key: 'locale',
    words: tiles.map(({ text }) => text),
    node: <TileChoice name="locale" label={t('ui.section.language')} tiles={tiles} chosen={locale} />,
  }
}
