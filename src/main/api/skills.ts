/** A folder in the Agent Skills format. */
export interface Skill {
  name: string
  description: string
  /** The instructions: SKILL.md without its front matter. */
  body: string
  /** Real and absolute. */
  folder: string
  isProjects: boolean
  /** The real path of one of its other files. Throws a `ToolError` if that leads out of the skill, or to a secret. */
  locate(file: string): string
}
