import './trust.css'
import { useState } from 'react'
import type { Project } from '@shared/conversation'
import { phrase, say, t } from '@shared/i18n'
import type { SettingsView, ToolDeclaration } from '@shared/ipc'
import { verdicts } from '@shared/settings'
import type { ProjectOffer } from '@shared/trust'
import { labelOf, valueName } from '../settings/names'
import { setTrustOpen } from '../state/layout'
import { useRequest } from '../state/requests'
import { Button, singleClick } from '../ui/Button'
import { Callout, Failure } from '../ui/Callout'
import { escapeInvisible } from '../ui/format'
import { Modal } from '../ui/frames'

const groups = ['runs', 'grants', 'refused'] as const

interface Line {
  group: (typeof groups)[number]
  label: string
  values: string[]
  isCode: boolean
}

const RUNS = /^(shell|mcpServers|languageServers|checks)\b/
const VERDICT = /^permissions\.|^tools\..*\.(autoExecute|outsideWorkspace)$/

function valuesOf(key: string, json: string): Pick<Line, 'values' | 'isCode'> {
  const value: unknown = JSON.parse(json)
  const verdict = value === true ? 'allow' : value === false ? 'ask' : verdicts.find((other) => other === value)
  if (VERDICT.test(key) && verdict) return { values: [valueName(verdict)], isCode: false }
  if (typeof value === 'boolean' || (key === 'sandbox.mode' && (value === 'off' || value === 'workspace')))
    return { values: [valueName(value)], isCode: false }
  const items: unknown[] = Array.isArray(value) && value.length > 0 ? value : [value]
  return { values: items.map((item) => (typeof item === 'string' ? item : JSON.stringify(item))), isCode: true }
}

/** Puts what a project brings along into words. */
function describeOffer({ settings, files }: ProjectOffer, tools: ToolDeclaration[]) {
  const lines: Line[] = []
  for (const { key, value, refused } of settings) {
    const group = refused ? 'refused' : RUNS.test(key) ? 'runs' : 'grants'
    const line: Line = { group, label: labelOf(key, tools), ...valuesOf(key, value) }
    // The items of a list come one by one.
    const last = lines.at(-1)
    if (last?.group === group && last.label === line.label) last.values.push(...line.values)
    else lines.push(line)
  }
  if (files.length > 0) lines.push({ group: 'runs', label: t('ui.trust.files'), values: files, isCode: true })
  return groups
    .map((group) => ({ group, lines: lines.filter((line) => line.group === group) }))
    .filter((section) => section.lines.length > 0)
}

/** What the project's `.mcp.json` would start or connect to. */
const Servers = ({ offer }: { offer: ProjectOffer }) => (
  <>
    {offer.servers.map(({ name, disabled, details }) => {
      const title = t(disabled ? 'ui.server.disabled' : 'ui.server', { name })
      return (
        <section key={name} className="trust-server" aria-label={title}>
          <h3>{title}</h3>
          <dl>
            {details.map(({ kind, lines }) => (
              <div key={kind}>
                <dt>{t(`ui.server.${kind}`)}</dt>
                <dd>
                  {lines.map((line) => (
                    <code key={line}>{line}</code>
                  ))}
                </dd>
              </div>
            ))}
          </dl>
        </section>
      )
    })}
    {offer.serverProblems.map((problem, index) => (
      <Callout key={index} level="warning" text={escapeInvisible(say(problem))} />
    ))}
  </>
)

const close = () => setTrustOpen(false)

export default function TrustDialog({ project, view }: { project: Project; view: SettingsView }) {
  // The offer is frozen, so that nothing can change between the reading and the click.
  const [shown, setShown] = useState(view.offer)
  const { error, request } = useRequest()
  if (!shown) return null
  const isStale = shown.digest !== view.offer?.digest

  const trust = async () => {
    if (await request('project.trust', { projectId: project.id, digest: shown.digest })) close()
  }

  return (
    <Modal className="trust" title={t('ui.trust.title', { project: project.name })} onClose={close}>
      <div className="trust-body stack" tabIndex={0} role="group" aria-label={t('ui.trust.brings')}>
        <p>{t('ui.trust.lead', { folder: escapeInvisible(project.root) })}</p>
        <Servers offer={shown} />
        {describeOffer(shown, view.tools).map(({ group, lines }) => (
          <section key={group} aria-label={t(`ui.trust.${group}`)}>
            <h3>{t(`ui.trust.${group}`)}</h3>
            <dl>
              {lines.map(({ label, values, isCode }, index) => (
                <div key={index}>
                  <dt>{escapeInvisible(label)}</dt>
                  <dd>
                    {values.map((value, place) =>
                      isCode ? <code key={place}>{escapeInvisible(value)}</code> : <span key={place}>{value}</span>,
                    )}
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
        <p className="muted small">{t('ui.trust.limits')}</p>
      </div>
      <div className="trust-foot stack">
        {isStale && (
          <Callout level="warning" text={phrase('ui.trust.stale')}>
            <Button onClick={() => (view.offer ? setShown(view.offer) : close())}>{t('ui.trust.showNew')}</Button>
          </Callout>
        )}
        {error && !isStale && <Failure error={error} />}
        <div className="cluster">
          <Button onClick={close}>{t(view.offer?.trusted ? 'ui.trust.keep' : 'ui.trust.notNow')}</Button>
          {!view.offer?.trusted && (
            <Button look="primary" disabled={isStale} onClick={singleClick(() => void trust())}>
              {t('ui.trust.give')}
            </Button>
          )}
        </div>
      </div>
    </Modal>
  )
}
