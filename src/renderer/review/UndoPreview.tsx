// A review that proposes to undo or redo turns.
import '../approvals/approvals.css'
import './undo.css'
import { useId, useMemo } from 'react'
import { say, t } from '@shared/i18n'
import type { Review } from '@shared/review'
import type { UndoPreview as Preview } from '@shared/undo'
import { focusComposer } from '../composer/focus'
import { hideReview } from '../state/layout'
import { discardReview } from '../state/reviews'
import { CommandText } from '../terminal/CommandText'
import { Button, singleClick } from '../ui/Button'
import { PaneFrame } from '../ui/PaneFrame'
import { visible } from '../ui/text'
import { FileList } from './FileList'
import { FileReview } from './FileReview'
import { countFiles, isUntouched } from './files'
import { useFinishing } from './finishing'
import { focusReview } from './keyboard'
import { KeyHints } from './KeyHints'
import { Loss } from './Loss'
import { useSelectedFile } from './selection'
import { groupByCommand } from './undo-groups'

interface Props {
  review: Review
  undo: Preview
}

function Turns({ undo: { direction, turns, rewindsTo } }: { undo: Preview }) {
  const id = useId()
  const only = turns.length === 1 ? turns[0] : undefined
  return (
    <div className="undo-turns" role="group" aria-labelledby={id} tabIndex={only ? undefined : 0}>
      <h3 id={id}>
        {only
          ? t(`preview.${direction}.turn`, { title: only.title })
          : t(`preview.${direction}.turns`, { count: turns.length })}
      </h3>
      {rewindsTo !== undefined && <p className="small">{t('preview.rewinds')}</p>}
      {!only && (
        <ol className="plain-list muted">
          {turns.map((turn) => (
            <li key={turn.id} className="clip">
              {turn.title}
            </li>
          ))}
        </ol>
      )}
    </div>
  )
}

const CommandHeading = ({ commands }: { commands: string[] }) => (
  <div className="command-heading">
    {commands.map((command) => (
      <p key={command} className="clip" title={visible(command)}>
        <CommandText command={command} />
      </p>
    ))}
    <p className="muted small">{t('preview.command')}</p>
  </div>
)

const NotCovered = ({ undo: { notCovered } }: { undo: Preview }) =>
  notCovered.length > 0 && (
    <div className="not-covered" role="group" aria-label={t('preview.notCovered')} tabIndex={0}>
      <h3>{t('preview.notCovered')}</h3>
      <ul className="plain-list muted">
        {notCovered.map((text, index) => (
          <li key={index}>{visible(say(text))}</li>
        ))}
      </ul>
    </div>
  )

function UndoFinish({ review: { id, files }, undo, onShow }: Props & { onShow: (path: string) => void }) {
  const { busy, finish } = useFinishing(id)
  const unresolved = files.filter(({ path, choice }) => !choice && undo.conflicts.includes(path))
  const [first] = unresolved
  const allLeftOut = files.every(({ choice }) => choice === 'rejected')

  function cancel() {
    discardReview(id)
    focusComposer()
  }

  return (
    <div className="decision">
      <div className="cluster undo-finish">
        <p className="muted small" role="status">
          {first
            ? t('preview.unresolved', { count: unresolved.length, path: first.path })
            : t(allLeftOut ? 'preview.allLeftOut' : 'preview.unwritten')}
        </p>
        {first && (
          <Button look="quiet" onClick={() => onShow(first.path)}>
            {t('preview.unresolved.show')}
          </Button>
        )}
        <Button disabled={busy} onClick={singleClick(cancel)}>
          {t('preview.cancel')}
        </Button>
        <Button
          look="primary"
          disabled={busy || allLeftOut || first !== undefined}
          onClick={singleClick(() => void finish('accepted'))}
        >
          {t(`preview.${undo.direction}.finish`)}
        </Button>
      </div>
    </div>
  )
}

export function UndoPreview({ review, undo }: Props) {
  const { direction, conflicts } = undo
  const groups = useMemo(() => groupByCommand(review.files, undo), [review.files, undo])
  const files = useMemo(() => groups.flatMap((group) => group.files), [groups])
  const { file, select, step } = useSelectedFile(files, conflicts[0])
  const headings = new Map(
    groups.flatMap(({ commands, files: [first] }) =>
      first && commands.length > 0 ? [[first.path, <CommandHeading key={first.path} commands={commands} />]] : [],
    ),
  )

  function show(path: string) {
    select(path)
    focusReview()
  }
  function close() {
    hideReview()
    if (isUntouched(review)) discardReview(review.id)
  }

  return (
    <PaneFrame
      title={t(`review.${direction}.title`)}
      detail={t('review.count', { count: countFiles(files) })}
      closeLabel={t('review.hide')}
      onClose={close}
    >
      <Turns undo={undo} />
      <Loss files={files} isUndo />
      <FileList
        files={files}
        kind={direction}
        headings={headings}
        conflicts={conflicts}
        selected={file?.path}
        onSelect={select}
      />
      <NotCovered undo={undo} />
      {file && <FileReview key={file.path} review={review} file={file} onStep={step} />}
      <KeyHints kind={direction} />
      <UndoFinish review={review} undo={undo} onShow={show} />
    </PaneFrame>
  )
}
