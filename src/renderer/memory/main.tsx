import '../ui/tokens.css'
import '../ui/base.css'
import './memory.css'
import { setLanguage, t } from '@shared/i18n'
import { noticeStored } from '../state/stored'
import { Boundary } from '../ui/Boundary'
import { pageLanguage } from '../ui/locale'
import { mount } from '../ui/mount'
import { MemoryWindow } from './MemoryWindow'

await setLanguage(pageLanguage)
document.title = t('do.memory')
window.outrigger.listen(noticeStored)

mount(
  <Boundary>
    <MemoryWindow />
  </Boundary>,
)
