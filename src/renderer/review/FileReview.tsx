import { MessageSquarePlus } from 'lucide-react'
import { lazy, Suspense, useRef, useState } from 'react'
import { phrase, t } from '@shared/i18n'
import type { Choice, Review, ReviewFile, ReviewHunk } from '@shared/review'
import { actOn, refetchHunks } from '../state/reviews'
import { Boundary } from '../ui/Boundary'
import { Button, IconButton } from '../ui/Button'
import { Callout } from '../ui/Callout'
import { Loading } from '../ui/Spinner'
import { Choices } from './Choices'
import type { DiffHandle } from './DiffEditor'
import { FileBar } from './FileBar'
import { FileChange } from './FileChange'
import { hasSameBytes, wordingOf } from './files'
import { CommentBox, ConflictBox, HunkBar, heights } from './inserts'
import type { Insert } from './InsertLayer'
import { useReviewKeys } from './keyboard'
import { useReviewText } from './text'
import { WithoutText } from './WithoutText'

const DiffEditor = lazy(() => import('./DiffEditor'))

interface Props {
  review: Review
  file: ReviewFile
  onStep: (by: number) => void
}

/** One file of a review: its diff, with what can be decided and said about it. */
export function FileReview({ review, file, onStep }: Props) {
  const { id, undo } = review
  const kind = wordingOf(review)
  const { path } = file
  const { loaded, edit } = useReviewText(id, file)
  const editor = useRef<DiffHandle>(null)
  const [position, setPosition] = useState(0)
  const [commenting, setCommenting] = useState<number>()
  const text = loaded?.ok ? loaded.value : undefined
  const hunks = text?.hunks ?? []
  const current = Math.min(position, hunks.length - 1)
  // A change of mode alone has no line to edit.
  const hasLines =
    text && (text.original !== text.modified || (text.editable && !hasSameBytes(file)) || text.conflicts.length > 0)
  const takesComments = hasLines && !undo && file.after.kind === 'file'

  const choose = (choice?: Choice, hunkId?: number) => void actOn(id, { type: 'choose', path, hunkId, choice })
  const commentOn = ({ modified }: ReviewHunk) => setCommenting(Math.max(modified[1], 1))

  function goTo(index: number) {
    const hunk = hunks[Math.max(0, Math.min(index, hunks.length - 1))]
    if (!hunk) return
    setPosition(hunks.indexOf(hunk))
    editor.current?.reveal(hunk.modified[0] + 1)
  }

  function decide(choice?: Choice) {
    if (!loaded) return
    choose(choice, hunks[current]?.id)
    if (choice) goTo(current + 1)
  }

  useReviewKeys({
    j: () => goTo(current + 1),
    k: () => goTo(current - 1),
    n: () => onStep(1),
    p: () => onStep(-1),
    a: () => decide('accepted'),
    r: () => decide('rejected'),
    u: () => decide(undefined),
    A: () => choose('accepted'),
    R: () => choose('rejected'),
    U: () => choose(undefined),
    ...(!undo && {
      c: () => (hunks[current] ? commentOn(hunks[current]) : setCommenting(editor.current?.cursorLine())),
    }),
  })

  const comments = new Map(file.comments.map(({ line, text }) => [line, text]))
  if (commenting && !comments.has(commenting)) comments.set(commenting, '')
  const inserts: Insert[] = [
    ...[...comments].map(([line, comment]) => ({
      key: `comment:${line}`,
      afterLine: line,
      height: heights.comment,
      render: () => (
        <CommentBox
          line={line}
          text={comment}
          focused={line === commenting}
          onFocus={() => setCommenting(line)}
          onChange={(changed) => actOn(id, { type: 'comment', path, line, text: changed })}
          onDone={() => setCommenting((open) => (open === line ? undefined : open))}
        />
      ),
    })),
    ...hunks.map((hunk, index) => ({
      key: `hunk:${hunk.id}`,
      afterLine: hunk.modified[0],
      height: heights.hunk,
      render: () => (
        <HunkBar
          kind={kind}
          hunk={hunk}
          label={t('review.hunk', { number: index + 1, total: hunks.length })}
          isCurrent={index === current}
          onChoose={(choice) => {
            setPosition(index)
            choose(choice, hunk.id)
          }}
          onComment={undo ? undefined : () => commentOn(hunk)}
        />
      ),
    })),
  ]

  function body() {
    if (!loaded) return <Loading />
    if (!loaded.ok) {
      return (
        <Callout level="error" text={loaded.error}>
          <Button onClick={refetchHunks}>{t('ui.retry')}</Button>
        </Callout>
      )
    }
    if (!text) return <FileChange file={file} />
    if (!hasLines) return <WithoutText file={file} sameText />
    return (
      <Suspense fallback={<Loading />}>
        <DiffEditor
          ref={editor}
          path={path}
          sides={text}
          inserts={inserts}
          onEdit={text.editable ? edit : undefined}
          onLineClick={takesComments ? setCommenting : undefined}
        />
      </Suspense>
    )
  }

  return (
    <>
      <FileBar file={file}>
        {takesComments && (
          <IconButton
            icon={MessageSquarePlus}
            label={t('review.comment.cursor')}
            onClick={() => setCommenting(editor.current?.cursorLine())}
          />
        )}
        <Choices kind={kind} of="file" choice={file.choice} onChoose={choose} />
      </FileBar>
      {file.decidedWith > 0 && (
        <p className="file-note muted small">{t('review.decidedWith', { count: file.decidedWith })}</p>
      )}
      {undo?.conflicts.includes(path) && (
        <Callout
          level="warning"
          text={phrase(`preview.conflict.${text?.editable ? 'lines' : 'whole'}`, {
            accept: t(`review.${kind}.file.accepted`),
          })}
        />
      )}
      {file.conflict && (
        <div className="conflicts" role="group" aria-label={t('review.state.conflict')} tabIndex={0}>
          <Callout level="warning" text={phrase('review.conflict')} />
          {text?.conflicts.map((conflict, index) => (
            <ConflictBox key={index} {...conflict} />
          ))}
        </div>
      )}
      <div className="pane-body">
        <Boundary>{body()}</Boundary>
      </div>
    </>
  )
}
