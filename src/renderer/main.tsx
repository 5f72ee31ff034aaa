import './ui/tokens.css'
import './ui/base.css'
import { setLanguage } from '@shared/i18n'
import { showHit } from './conversation/reveal'
import { App } from './shell/App'
import { connect } from './state/app'
import { receive } from './state/pushes'
import { pageLanguage } from './ui/locale'
import { mount } from './ui/mount'

await setLanguage(pageLanguage)
window.outrigger.listen(receive)
window.outrigger.listen(showHit)
void connect()

mount(<App />)
