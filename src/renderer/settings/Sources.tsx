// The files that Outrigger has picked up for the open project, each with its cost and a switch.
import { useId } from 'react'
import type { FoundSource } from '@shared/channels/settings'
import { say, t } from '@shared/i18n'
import type { SettingsView } from '@shared/ipc'
import { costOf, totalOf } from '@shared/sources'
import { useAnswer, useRequest } from '../state/requests'
import { Failure } from '../ui/Callout'
import { describedBy, Frame } from './Frame'
import { McpImport } from './McpImport'

const KINDS = ['instructions', 'skill', 'command', 'agent', 'rules'] as const

function Source({ source, isOn }: { source: FoundSource; isOn: boolean }) {
  const id = useId()
  const { error, request } = useRequest()
  const hint = [costOf(source) ?? [], source.notes].flat().map(say).join(' ')
  return (
    <Frame id={id} label={source.shown} hint={hint} error={error}>
      <input
        id={id}
        type="checkbox"
        className="switch"
        aria-describedby={describedBy(id)}
        checked={isOn}
        onChange={() => void request('settings.change', { list: 'disabledSources', item: source.file, present: isOn })}
      />
    </Frame>
  )
}

export function Sources({ view, projectId }: { view: SettingsView; projectId: number }) {
  const { disabledSources } = view.own
  const causes = JSON.stringify([disabledSources, view.offer?.digest, view.offer?.trusted])
  const answer = useAnswer('project.sources', { projectId }, causes)
  const sources = answer?.ok ? answer.value : undefined

  return (
    <>
      {answer?.ok === false && <Failure error={answer.error} />}
      <p role="status">{sources && (sources.length > 0 ? say(totalOf(sources)) : t('sources.none'))}</p>
      {KINDS.filter((kind) => sources?.some((source) => source.kind === kind)).map((kind) => (
        <div key={kind} className="sources" role="group" aria-label={t(`sources.kind.${kind}`)}>
          <h4 className="muted small">{t(`sources.kind.${kind}`)}</h4>
          <div className="settings-rows">
            {sources
              ?.filter((source) => source.kind === kind)
              .map((source) => (
                <Source key={source.file} source={source} isOn={!disabledSources.includes(source.file)} />
              ))}
          </div>
        </div>
      ))}
      <McpImport view={view} projectId={projectId} />
    </>
  )
}
