// A key-value store on IndexedDB. One image would fill localStorage, which also reaches the disk only seconds later.
const STORE = 'records'

type ShelfRecord = [key: IDBValidKey, value: unknown]

export function openShelf(name: string) {
  const database = new Promise<IDBDatabase>((resolve, reject) => {
    const request = indexedDB.open(name)
    request.onupgradeneeded = () => request.result.createObjectStore(STORE)
    request.onsuccess = () => resolve(request.result)
    request.onerror = () => reject(request.error)
  })

  async function transact<Value>(mode: IDBTransactionMode, work: (store: IDBObjectStore) => Value): Promise<Value> {
    const transaction = (await database).transaction(STORE, mode)
    const value = work(transaction.objectStore(STORE))
    // At once, so that it completes even if the page closes now. Chromium fails a read of large values that way.
    if (mode === 'readwrite') transaction.commit()
    return new Promise((resolve, reject) => {
      transaction.oncomplete = () => resolve(value)
      transaction.onabort = () => reject(transaction.error)
    })
  }

  return {
    async readAll(): Promise<ShelfRecord[]> {
      const [keys, values] = await transact('readonly', (store) => [store.getAllKeys(), store.getAll()] as const)
      return keys.result.map((key, index) => [key, values.result[index]])
    },
    async remove(): Promise<void> {
      const opened = await database
      opened.close()
      indexedDB.deleteDatabase(name)
    },
    /** All or none. An undefined value removes its key. */
    write: (records: ShelfRecord[]) =>
      transact('readwrite', (store) => {
        for (const [key, value] of records) {
          if (value === undefined) store.delete(key)
          else store.put(value, key)
        }
      }),
  }
}
