import './trust.css'
import { useState } from 'react'
import type { Project } from '@shared/conversation'
import { phrase, t } from '@shared/i18n'
import type { SettingsView } from '@shared/ipc'
import { setTrustOpen } from '../state/layout'
import { useRequest } from '../state/request'
import { Button, singleClick } from '../ui/Button'
import { Callout, Failure } from '../ui/Callout'
import { Modal } from '../ui/Modal'
import { visible } from '../ui/text'
import { describeOffer } from './describe'
import { Servers } from './Servers'

const close = () => setTrustOpen(false)

export default function TrustDialog({ project, view }: { project: Project; view: SettingsView }) {
  // Held still, so that nothing can change between the reading and the click.
  const [shown, setShown] = useState(view.offer)
  const { error, request } = useRequest()
  if (!shown) return null
  const isStale = shown.digest !== view.offer?.digest

  const trust = async () => {
    if (await request('project.trust', { projectId: project.id, digest: shown.digest })) close()
  }

  return (
    <Modal className="trust" title={t('ui.trust.title', { project: project.name })} onClose={close}>
      <div className="trust-body stack" tabIndex={0}>
        <p className="muted">{t('ui.trust.lead', { folder: visible(project.root) })}</p>
        <Servers offer={shown} />
        {describeOffer(shown, view.tools).map(({ group, lines }) => (
          <section key={group} aria-label={t(`ui.trust.${group}`)}>
            <h3>{t(`ui.trust.${group}`)}</h3>
            <dl>
              {lines.map(({ label, values, isCode }, index) => (
                <div key={index}>
                  <dt>{visible(label)}</dt>
                  <dd>
                    {values.map((value, place) =>
                      isCode ? <code key={place}>{visible(value)}</code> : <span key={place}>{value}</span>,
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
