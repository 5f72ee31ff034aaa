// One MCP server: its state, its tools with their settings, and its log.
import './mcp.css'
import { useEffect, useState } from 'react'
import type { McpStatus } from '@shared/channels/mcp'
import { t } from '@shared/i18n'
import type { SettingsView } from '@shared/ipc'
import { verdicts } from '@shared/settings'
import { useAnswer, useRequest } from '../state/requests'
import { Button } from '../ui/Button'
import { Failure } from '../ui/Callout'
import { valueName } from './names'
import { Setting } from './Setting'

const POLL_MS = 1000

function ServerTool({ view, tool }: { view: SettingsView; tool: McpStatus['tools'][number] }) {
  const { name, label, description } = tool
  const named: SettingsView = { ...view, tools: [{ ...tool, uses: ['action'] }] }
  const hasRule = view.rules.some(({ kind, text }) => kind === 'tool' && text === name)
  return (
    <li>
      <Setting view={named} path={['tools', name, 'enabled']} initial title={label} hint={description} />
      <Setting
        view={named}
        path={['tools', name, 'autoExecute']}
        title={t('ui.settings.part', { whole: t('ui.tab.auto'), part: name })}
        choices={verdicts}
        initial={{ text: valueName(hasRule ? 'allow' : 'ask'), denied: false }}
      />
    </li>
  )
}

export function McpServer({ view, projectId, name }: { view: SettingsView; projectId: number; name: string }) {
  const [version, setVersion] = useState(0)
  const answer = useAnswer('mcp.status', { projectId, name }, version)
  const { error, request } = useRequest()
  const askAgain = () => setVersion((last) => last + 1)
  // The log grows with no event to say so.
  useEffect(() => {
    const timer = setTimeout(() => setVersion((last) => last + 1), POLL_MS)
    return () => clearTimeout(timer)
  }, [answer])

  function connect() {
    void request('mcp.connect', { projectId, name }).then(askAgain)
    askAgain()
  }

  const status = answer?.ok ? answer.value : undefined
  const { state, tools = [], log = [] } = status ?? {}
  const problem = error ?? (answer?.ok === false ? answer.error : status?.problem)
  return (
    <div className="mcp-server" role="group" aria-label={name}>
      <div className="cluster">
        <strong className="grow clip">{name}</strong>
        <span className="muted small" role="status">
          {state && t(`mcp.state.${state}`)}
        </span>
        <Button disabled={!state || state === 'disabled'} onClick={connect}>
          {t(state === 'connected' || state === 'connecting' ? 'mcp.restart' : 'mcp.connect')}
        </Button>
      </div>
      <Failure error={problem} />
      {state === 'connected' && tools.length === 0 && <p className="muted small">{t('mcp.noTools')}</p>}
      {tools.length > 0 && (
        <details>
          <summary>{t('mcp.tools', { count: tools.length })}</summary>
          <ul className="plain-list">
            {tools.map((tool) => (
              <ServerTool key={tool.name} view={view} tool={tool} />
            ))}
          </ul>
        </details>
      )}
      {log.length > 0 && (
        <details>
          <summary>{t('mcp.log')}</summary>
          <pre tabIndex={0}>{log.join('\n')}</pre>
        </details>
      )}
    </div>
  )
}
