import './ui/tokens.css'
import './ui/base.css'
import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { setLanguage } from '@shared/i18n'
import { showHit } from './conversation/reveal'
import { App } from './shell/App'
import { connect, receive } from './state/app'
import { pageLanguage } from './ui/locale'

await setLanguage(pageLanguage)
window.outrigger.listen(receive)
window.outrigger.listen(showHit)
void connect()

const root = document.getElementById('root')
if (root) {
  createRoot(root).render(
    <StrictMode>
      <App />
    </StrictMode>,
  )
}
