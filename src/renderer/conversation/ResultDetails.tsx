import type { MouseEvent } from 'react'
import type { ToolResult } from '@shared/conversation'
import { t } from '@shared/i18n'
import type { Image, View } from '@shared/views'
import { FileList } from '../review/FileList'
import { inspect } from '../state/layout'
import { CommandText } from '../terminal/CommandText'
import { formatDuration } from '../ui/duration'
import { sourceOf } from '../ui/image'
import { Checklist } from '../workflow/Checklist'
import { Linked, openPlace, PlaceLink } from './PlaceLink'

const Output = ({ text }: { text: string }) => (
  <pre className="output" tabIndex={0}>
    <Linked text={text.trimEnd() || t('ui.noOutput')} />
  </pre>
)

const Picture = (image: Image) => <img className="checkered" alt={t('ui.toolImage')} src={sourceOf(image)} />

function ViewDetails({ view }: { view: View }) {
  switch (view.kind) {
    case 'text':
    case 'note':
      return <Output text={view.text} />
    case 'code': {
      const text = view.text.replace(/\n$/, '')
      const numbers = text.split('\n').map((_, index) => view.startLine + index)
      const lines = numbers.length > 1 ? `${view.startLine}-${numbers.at(-1)}` : view.startLine
      const place = { path: view.path, line: view.startLine }
      const openLine = ({ target }: MouseEvent) => {
        if (target instanceof HTMLElement && target.dataset.line)
          openPlace({ ...place, line: Number(target.dataset.line) })
      }
      return (
        <>
          <code className="command-bar">
            <PlaceLink place={place}>{`${view.path}:${lines}`}</PlaceLink>
          </code>
          <pre className="output numbered" tabIndex={0}>
            <span aria-hidden className="line-numbers" onClick={openLine}>
              {numbers.map((line) => (
                <span key={line} data-line={line} />
              ))}
            </span>
            <code>{text}</code>
          </pre>
        </>
      )
    }
    case 'diff':
      return <FileList files={view.files} onSelect={(path) => inspect(view.files, path)} />
    case 'locations':
      if (view.locations.length === 0) return <Output text={t('ui.nothingFound')} />
      return (
        <pre className="output" tabIndex={0}>
          {view.locations.map(({ path, line, text }, index) => (
            <span key={index} className="location">
              <PlaceLink place={{ path, line }} />
              {text?.trim()}
            </span>
          ))}
        </pre>
      )
    case 'terminal':
      return (
        <>
          <div className="cluster command-bar">
            <span className="grow">
              <CommandText command={view.command} />
            </span>
            {view.exitCode !== undefined && (
              <span className="muted small">{t('ui.exitCode', { code: view.exitCode })}</span>
            )}
            <span className="muted small">{formatDuration(view.durationMs)}</span>
          </div>
          <Output text={view.output} />
        </>
      )
    case 'checklist':
      return <Checklist todos={view.todos} />
    case 'agent':
      return <Output text={view.answer} />
    case 'image':
      return <Picture {...view} />
  }
}

export function ResultDetails({ result: { view, status, text, images } }: { result: ToolResult }) {
  // A command's view already says how it failed; any other failure is explained only by its text.
  const needsText = !view || (status !== 'ok' && view.kind !== 'terminal' && view.kind !== 'text')
  return (
    <>
      {view && <ViewDetails view={view} />}
      {view?.kind === 'terminal' && images?.map((image, index) => <Picture key={index} {...image} />)}
      {needsText && (
        <p className="result-text" tabIndex={0}>
          <Linked text={text} />
        </p>
      )}
    </>
  )
}
