import { say, t } from '@shared/i18n'
import type { ProjectOffer } from '@shared/trust'
import { Callout } from '../ui/Callout'
import { visible } from '../ui/text'

/** What the project's `.mcp.json` would start or connect to. */
export const Servers = ({ offer }: { offer: ProjectOffer }) => (
  <>
    {offer.servers.map(({ name, disabled, details }) => {
      const title = t(disabled ? 'ui.server.disabled' : 'ui.server', { name })
      return (
        <section key={name} className="trust-server" aria-label={title}>
          <h3>{title}</h3>
          <dl>
            {details.map(({ kind, lines }) => (
              <div key={kind}>
                <dt>{t(`ui.server.${kind}`)}</dt>
                <dd>
                  {lines.map((line) => (
                    <code key={line}>{line}</code>
                  ))}
                </dd>
              </div>
            ))}
          </dl>
        </section>
      )
    })}
    {offer.serverProblems.map((problem, index) => (
      <Callout key={index} level="warning" text={visible(say(problem))} />
    ))}
  </>
)
