import { Fragment } from 'react'
import type { Snippet } from '@shared/memory'

export const Marked = ({ text, marks }: Snippet) => (
  <>
    {marks.map(([start, end], index) => (
      <Fragment key={start}>
        {text.slice(marks[index - 1]?.[1] ?? 0, start)}
        <mark>{text.slice(start, end)}</mark>
      </Fragment>
    ))}
    {text.slice(marks.at(-1)?.[1] ?? 0)}
  </>
)
