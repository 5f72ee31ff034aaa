// Turns a server's tools, with their schemas and results, into a group of Outrigger's tools.
import { isUtf8 } from 'node:buffer'
import { randomUUID } from 'node:crypto'
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { CallToolResult, ContentBlock, Progress, Tool as ListedTool } from '@modelcontextprotocol/client'
import { z } from 'zod'
import { attempt, messageOf } from '@shared/errors'
import { phrase, type Phrase } from '@shared/i18n'
import type { Image } from '@shared/views'
import { CONTENT_LIMIT, endOf, fitting, formatSize, startOf } from '../api/limits'
import { RESULT_LIMIT, type Tool, type ToolGroup, type ToolOutput, type ToolSource } from '../api/tool'
import { READABLE_IMAGES, readImage } from '../workspace/read/media'
import { aliasArguments } from './argument-names'
import { groupNameOf, prefixOf, toolNameOf } from './names'
import { portableSchema } from './schema'
import type { Server } from './server'

const MAX_IMAGES = 8
const TEXT_TYPE = /^text\/|[/+](json|xml|yaml)\b/i

type Part = string | Image

function partOf(block: ContentBlock): Part {
  if (block.type === 'text') return block.text
  if (block.type === 'resource_link') return `[Resource ${block.name}: ${block.uri}] ${block.description ?? ''}`.trim()
  if (block.type !== 'resource') return { mediaType: block.mimeType, base64: block.data }
  const { resource } = block
  if ('text' in resource) return `[Resource ${resource.uri}]\n${resource.text}`
  const mediaType = resource.mimeType ?? 'application/octet-stream'
  const bytes = TEXT_TYPE.test(mediaType) && Buffer.from(resource.blob, 'base64')
  if (bytes && isUtf8(bytes)) return `[Resource ${resource.uri}]\n${bytes.toString()}`
  return { mediaType, base64: resource.blob }
}

/** Checks and scales an image as `read_file` does, since a broken or huge image would make every later request fail. */
async function normalizeImage({ base64 }: Image): Promise<Image | undefined> {
  const folder = await mkdtemp(join(tmpdir(), 'outrigger-image-'))
  try {
    const path = join(folder, 'image')
    const bytes = Buffer.from(base64, 'base64')
    await writeFile(path, bytes)
    const content = await readImage({ path, shown: 'image', kind: 'file', size: bytes.length }).catch(() => undefined)
    return content?.kind === 'image' ? content.image : undefined
  } finally {
    await rm(folder, { recursive: true, force: true })
  }
}

/** A long result keeps its start and its end, and names a file that holds all of it. */
async function shorten(text: string, folder: string): Promise<Pick<ToolOutput, 'text' | 'fullOutput'>> {
  const lines = text.split('\n')
  if (fitting(lines).length === lines.length) return { text }
  const halfLines = Math.floor(CONTENT_LIMIT.lines / 2)
  const halfBytes = CONTENT_LIMIT.bytes / 2 - 512
  const excerpt = [
    startOf(lines.slice(0, halfLines).join('\n'), halfBytes),
    `[The middle of this result of ${formatSize(Buffer.byteLength(text))} is left out.]`,
    endOf(lines.slice(-halfLines).join('\n'), halfBytes),
  ].join('\n')
  const path = join(folder, `mcp-${randomUUID()}.log`)
  try {
    await mkdir(folder, { recursive: true, mode: 0o700 })
    await writeFile(path, text, { mode: 0o600 })
    return { text: `${excerpt}\nFull output: ${path}`, fullOutput: path }
  } catch (error) {
    return { text: `${excerpt}\nThe full output could not be saved: ${messageOf(error)}` }
  }
}

async function outputOf({ content, isError }: CallToolResult, folder: string): Promise<ToolOutput> {
  const lines: string[] = []
  const images: Image[] = []
  for (const part of content.map(partOf)) {
    if (typeof part === 'string') {
      lines.push(part)
      continue
    }
    const mediaType = part.mediaType.toLowerCase().replace('image/jpg', 'image/jpeg')
    const isWanted = READABLE_IMAGES.includes(mediaType) && images.length < MAX_IMAGES
    const image = isWanted ? await normalizeImage(part) : undefined
    if (image) images.push(image)
    lines.push(image ? `[Image ${images.length}]` : `[Left out: ${part.mediaType} content that cannot be passed on]`)
  }

  const { text, fullOutput } = await shorten(lines.join('\n') || '(no output)', folder)
  const [first] = images
  return {
    text,
    fullOutput,
    failed: isError,
    images: first && images,
    view: first ? { kind: 'image', ...first } : { kind: 'text', text: startOf(text, RESULT_LIMIT.bytes) },
  }
}

const anyArguments = z.looseObject({})

const MAX_PROGRESS_BYTES = 200
const MAX_INSTRUCTION_BYTES = 16 * 1024

function progressText(server: string, { progress, total, message = '' }: Progress): Phrase {
  const share = total ? `${Math.min(100, Math.round((100 * progress) / total))}%` : ''
  const said = startOf(message.replace(/[\s\p{Cc}]+/gu, ' ').trim(), MAX_PROGRESS_BYTES)
  return phrase('mcp.progress', { server, progress: [said, share].filter(Boolean).join(' · ') || String(progress) })
}

function toolOf(server: Server, group: ToolGroup, listed: ListedTool, outputFolder: string): Tool {
  const label = phrase('mcp.call', { server: server.name, tool: listed.name })
  const { schema, restore } = aliasArguments(listed.inputSchema)
  return {
    name: toolNameOf(server.name, listed.name),
    label,
    group,
    description: listed.description || (listed.title ?? listed.name),
    schema: anyArguments,
    foreignSchema: portableSchema(schema),
    uses: ['action'],
    // The hint is only the server's word, so it opens the other modes but spares no question.
    modes: listed.annotations?.readOnlyHint ? undefined : ['code'],
    title: () => label,
    needs: (args) => [{ kind: 'action', text: JSON.stringify(restore(args), null, 2) }],
    async run(args, { signal, showStatus }) {
      const onProgress = (progress: Progress): void => showStatus(progressText(server.name, progress))
      const result = await server.call(listed.name, restore(args), { signal, onProgress })
      // A server's instructions come with its group, which a direct call has not loaded.
      return { ...(await outputOf(result, outputFolder)), loadedGroup: group.instructions ? group.name : undefined }
    },
  }
}

export function sourceOf(server: Server, ownGroups: string[], outputFolder: string): ToolSource {
  const { name, settings } = server
  const group = {
    name: groupNameOf(name, ownGroups),
    description: settings.description ?? `the tools of the MCP server ${name}`,
  }
  return {
    group,
    owns: (tool) => tool.startsWith(prefixOf(name)),
    async load(signal) {
      const tools = await server.tools(signal)
      const said = startOf(server.instructions()?.trim() ?? '', MAX_INSTRUCTION_BYTES)
      const loaded = { ...group, instructions: said && `The MCP server ${name} says of all its tools:\n${said}` }
      // A schema that cannot be read costs only its own tool.
      return tools.flatMap((listed) => attempt(() => toolOf(server, loaded, listed, outputFolder)) ?? [])
    },
  }
}
