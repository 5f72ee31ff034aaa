// What the user has typed into a document and not saved. It outlives the pane, a restart and a crash.
import { createStore, del, set, values, type UseStore } from 'idb-keyval'
import { create } from 'zustand'

export interface Edit {
  projectId: number
  path: string
  /** The version that the typing began on. */
  version: string
  text: string
}

export const useEdits = create<{ edits: Edit[]; unsaved: boolean }>(() => ({ edits: [], unsaved: false }))

// Edits are kept in IndexedDB, because localStorage reaches the disk only seconds later.
const database = createStore('document-edits', 'records')

/** Commits a write at once, so that it completes even if the page closes now. */
const committing: UseStore = (mode, write) =>
  database(mode, (records) => {
    const written = write(records)
    records.transaction.commit()
    return written
  })

const markUnsaved = () => useEdits.setState({ unsaved: true })

export const editsLoaded: Promise<void> = values<Edit>(database).then(
  (edits) => useEdits.setState({ edits }),
  markUnsaved,
)

function store({ projectId, path }: Edit, next?: Edit): void {
  const others = useEdits.getState().edits.filter((other) => other.projectId !== projectId || other.path !== path)
  useEdits.setState({ edits: next ? [...others, next] : others })
  const key = [projectId, path]
  const written = next ? set(key, next, committing) : del(key, committing)
  written.catch(markUnsaved)
}

export const saveEdit = (edit: Edit): void => store(edit, edit)
export const deleteEdit = (edit: Edit): void => store(edit)
