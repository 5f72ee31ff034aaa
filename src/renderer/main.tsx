import './ui/tokens.css'
import './ui/base.css'
import { setLanguage } from '@shared/i18n'
import { showHit } from './conversation/find'
import { App } from './shell/App'
import { connect } from './state/app'
import { receive } from './state/pushes'
import { pageLanguage } from './ui/format'
import { mount } from './ui/page'

await setLanguage(pageLanguage)
window.outrigger.listen(receive)
window.outrigger.listen(showHit)
void connect()

mount(<App />)
