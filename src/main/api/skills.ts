export interface Skill {
  name: string
  description: string
}
