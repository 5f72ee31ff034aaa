import { Pencil } from 'lucide-react'
import { use, useEffect } from 'react'
import { t } from '@shared/i18n'
import type { DocumentKind, WorkDocument } from '@shared/workflow'
import Markdown, { LinkBase } from '../conversation/Markdown'
import { PlaceLink } from '../conversation/PlaceLink'
import { useApp } from '../state/app'
import { showPlan, useLayout } from '../state/layout'
import { useAnswer, useStoredVersion } from '../state/requests'
import { Button } from '../ui/Button'
import { Failure } from '../ui/Callout'
import { PaneFrame } from '../ui/frames'
import { Select } from '../ui/Select'
import { Loading } from '../ui/Spinner'
import { DocumentEditor } from './DocumentEditor'
import { editsLoaded, saveEdit, useEdits } from './edits'
import { Gates } from './Gates'

interface Props {
  projectId: number
  path?: string
}

/** The kind is said once, even if the title begins with it. */
function labelOf(kind: DocumentKind, title: string): string {
  const name = t(`plan.kind.${kind}`)
  return title.split(':')[0] === name ? title : t('plan.option', { kind: name, title })
}

function DocumentView({ projectId, document }: { projectId: number; document: WorkDocument }) {
  const { path, text, approval, source } = document
  return (
    <>
      <div className="plan-text" role="document" aria-label={document.title} tabIndex={0}>
        <p className="plan-facts muted small">
          <PlaceLink place={{ path }} />
          {approval === 'approved' && <span className="status-ok">{t('plan.approved')}</span>}
          {source && <button onClick={() => showPlan(source.path)}>{t('plan.source', { path: source.path })}</button>}
        </p>
        <div className="markdown">
          <LinkBase value={path}>
            <Markdown text={text} />
          </LinkBase>
        </div>
      </div>
      <Gates projectId={projectId} document={document} />
    </>
  )
}

function Documents({ projectId, path, documents }: Props & { documents: WorkDocument[] }) {
  const edits = useEdits((state) => state.edits).filter((edit) => edit.projectId === projectId)
  const options = new Map([...documents.map(({ path, kind, title }) => [path, labelOf(kind, title)] as const)])
  // An edit stays in reach when its file has gone.
  for (const edit of edits) if (!options.has(edit.path)) options.set(edit.path, edit.path)
  const shown = path !== undefined && options.has(path) ? path : (edits.at(-1)?.path ?? documents[0]?.path)
  const document = documents.find((one) => one.path === shown)
  const edit = edits.find((one) => one.path === shown)
  // The shown document is pinned, or a save of another would put that one in front.
  useEffect(() => {
    if (path === undefined && shown) useLayout.setState({ plan: { path: shown } })
  }, [path, shown])

  if (!shown) {
    return (
      <div className="centered">
        <h2>{t('plan.empty')}</h2>
        <p className="muted">{t('plan.empty.hint')}</p>
      </div>
    )
  }
  return (
    <>
      <div className="cluster plan-choice">
        <Select
          aria-label={t('plan.document')}
          value={shown}
          options={[...options].map(([value, label]) => ({ value, label }))}
          onChange={showPlan}
        />
        {document && !edit && (
          <Button onClick={() => saveEdit({ projectId, path: shown, version: document.version, text: document.text })}>
            <Pencil aria-hidden />
            {t('plan.edit')}
          </Button>
        )}
      </div>
      {edit ? (
        <DocumentEditor key={shown} edit={edit} document={document} />
      ) : (
        document && <DocumentView key={shown} projectId={projectId} document={document} />
      )}
    </>
  )
}

export default function PlanPane({ projectId, path }: Props) {
  use(editsLoaded)
  const conversationId = useApp(({ transcript }) => transcript?.conversationId)
  const answer = useAnswer('workflow.documents', { projectId, conversationId }, `${path} ${useStoredVersion()}`)
  return (
    <PaneFrame title={t('plan.title')}>
      {!answer && <Loading />}
      {answer?.ok === false && <Failure error={answer.error} />}
      {answer?.ok && <Documents projectId={projectId} path={path} documents={answer.value} />}
    </PaneFrame>
  )
}
