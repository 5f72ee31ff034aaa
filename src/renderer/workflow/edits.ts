// What the user has typed into a document and not saved. It outlives the pane, a restart and a crash.
import { create } from 'zustand'
import { openShelf } from '../state/shelf'

export interface Edit {
  projectId: number
  path: string
  /** The version that the typing began on. */
  version: string
  text: string
}

export const useEdits = create<{ edits: Edit[]; unsaved: boolean }>(() => ({ edits: [], unsaved: false }))

const shelf = openShelf('document-edits')
const markUnsaved = () => useEdits.setState({ unsaved: true })

export const editsLoaded: Promise<void> = shelf
  .readAll()
  // Only `store` writes to this shelf.
  .then((records) => useEdits.setState({ edits: records.map(([, edit]) => edit as Edit) }), markUnsaved)

function store({ projectId, path }: Edit, next?: Edit): void {
  const others = useEdits.getState().edits.filter((other) => other.projectId !== projectId || other.path !== path)
  useEdits.setState({ edits: next ? [...others, next] : others })
  shelf.write([[[projectId, path], next]]).catch(markUnsaved)
}

export const keepEdit = (edit: Edit): void => store(edit, edit)
export const dropEdit = (edit: Edit): void => store(edit)
