import '../ui/tokens.css'
import '../ui/base.css'
import './memory.css'
import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { t } from '@shared/i18n'
import { noticeStored } from '../state/stored'
import { Boundary } from '../ui/Boundary'
import { MemoryWindow } from './MemoryWindow'

document.title = t('do.memory')
window.outrigger.listen(noticeStored)

const root = document.getElementById('root')
if (root) {
  createRoot(root).render(
    <StrictMode>
      <Boundary>
        <MemoryWindow />
      </Boundary>
    </StrictMode>,
  )
}
