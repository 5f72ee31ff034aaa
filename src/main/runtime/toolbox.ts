// Which tools the model is offered. The list changes only when a group is loaded, so that requests stay cacheable.
import type { Settings } from '@shared/settings'
import type { Environment, Tool } from '../api/tool'
import type { ToolSpec } from '../models/model'
import { offers } from '../policy/modes'
import { jsonSchemaOf } from './prepare'

export interface Offer {
  tools: Tool[]
  specs: ToolSpec[]
}

export interface Toolbox {
  environment: Environment
  /** The same object until another group is loaded. */
  offer(): Offer
  load(group: string): void
}

export interface ToolboxOptions {
  tools: Tool[]
  facts: Omit<Environment, 'groups'>
  /** Only the essential tools are offered. */
  brief: boolean
}

export function createToolbox({ tools, facts, brief }: ToolboxOptions, settings: Settings): Toolbox {
  const usable = tools.filter((tool) => {
    const isOfMode = tool.group?.loadedIn?.includes(facts.mode)
    return (
      settings.tools[tool.name]?.enabled !== false && offers(facts.mode, tool) && (!brief || tool.essential || isOfMode)
    )
  })
  const groups = new Map(usable.flatMap(({ group }) => (group ? [[group.name, group]] : [])))
  const environment: Environment = { ...facts, groups: [...groups.values()] }
  const loaded = new Set(
    environment.groups.flatMap(({ name, loadedIn }) => (loadedIn?.includes(facts.mode) ? name : [])),
  )
  let offer: Offer | undefined

  function makeOffer(): Offer {
    const ofGroup = (name?: string): Tool[] => usable.filter(({ group }) => group?.name === name)
    // In the order of loading, so that the list only grows at its end.
    const offered = [undefined, ...loaded].flatMap(ofGroup).filter((tool) => tool.offeredIf?.(environment) ?? true)
    const specs = offered.map((tool) => ({
      name: tool.name,
      description: [tool.description, tool.details?.(environment)].filter(Boolean).join('\n'),
      parameters: jsonSchemaOf(tool),
    }))
    return { tools: offered, specs }
  }

  return {
    environment,
    offer: () => (offer ??= makeOffer()),
    load(group) {
      if (loaded.has(group)) return
      loaded.add(group)
      offer = undefined
    },
  }
}
