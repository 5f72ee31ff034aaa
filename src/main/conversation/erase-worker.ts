// The thread that erases deleted conversations, on a connection of its own.
import { workerData } from 'node:worker_threads'
import { openDatabase } from '../store/database'
import { erase } from '../store/erasure'
import { serve } from '../base/thread'

const home = workerData as string

const functions = {
  async erase(mayBlock: boolean): Promise<boolean> {
    const db = openDatabase(home)
    try {
      return await erase(db, home, mayBlock)
    } finally {
      db.close()
    }
  },
}

export type EraseWorker = typeof functions

serve(functions)
