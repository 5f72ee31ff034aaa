// Finds the skills of the project and of the user.
import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, join } from 'node:path'
import { phrase, type Phrase } from '@shared/i18n'
import type { Skill } from '../api/agents'
import { ToolError } from '../api/tool'
import { isWithin, realPath, showPath } from '../workspace/paths'
import { isSecret, oneLine, pathsIn, readAuthored, type Place } from './authored'

const LIMIT = { name: 64, description: 1024 }

async function loadSkill(place: Place, found: string, isProjects: boolean): Promise<Skill | { warning: Phrase }> {
  const file = join(found, 'SKILL.md')
  const read = await readAuthored(place, file, isProjects)
  if ('warning' in read) return read
  const path = showPath(place.root, file)
  const name = read.field('name') ?? basename(found)
  const description = read.field('description')
  if (read.fault) return { warning: phrase('skill.broken', { path, cause: read.fault }) }
  if (!description) return { warning: phrase('skill.noDescription', { path }) }
  if (name.length > LIMIT.name || name.includes('\n')) return { warning: phrase('skill.badName', { path }) }

  const folder = realPath(place.root, found)
  if (isProjects && !isWithin(place.root, folder)) return { warning: phrase('instructions.outside', { path }) }
  function locate(other: string): string {
    const real = realPath(folder, other)
    if (isWithin(folder, real) && !isSecret(place, real)) return real
    throw new ToolError(`${other} lies outside the skill, or may hold a secret`, {
      advice: 'Use read_file, which can ask the user.',
    })
  }
  return { name, description: oneLine(description, LIMIT.description), body: read.body, folder, isProjects, locate }
}

/** Of two with one name the project's wins, and `.agents` wins over `.claude`. */
export async function loadSkills(place: Place): Promise<{ skills: Skill[]; warnings: Phrase[] }> {
  const loading = [...new Set([place.root, homedir()])].flatMap((base) =>
    ['.agents', '.claude']
      .flatMap((name) => pathsIn(join(base, name, 'skills')))
      .filter((folder) => existsSync(join(folder, 'SKILL.md')))
      .map((folder) => loadSkill(place, folder, base === place.root)),
  )
  const loaded = await Promise.all(loading)
  const skills = loaded.filter((item) => 'name' in item)
  return {
    skills: skills.filter((skill) => skill === skills.find(({ name }) => name === skill.name)),
    warnings: loaded.flatMap((item) => ('warning' in item ? item.warning : [])),
  }
}
