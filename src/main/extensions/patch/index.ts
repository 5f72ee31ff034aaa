import { phrase } from '@shared/i18n'
import { defineExtension, defineTool, z, type Need } from '../../api'
import { pathsIn } from './format'

const TRAINED_ON_IT = /(^|\/)(gpt-(4\.1|[5-9]|oss)|o[34]\b)|codex/i

const applyPatch = defineTool({
  name: 'apply_patch',
  label: phrase('tool.apply_patch.label'),
  description: `Adds, updates, moves and deletes files, all or nothing:
*** Begin Patch
*** Add File: PATH
+line
*** Update File: PATH
*** Move to: NEW_PATH (optional)
@@ first line of the enclosing block (optional)
 context
-old
+new
*** Delete File: PATH
*** End Patch`,
  schema: z.object({ input: z.string() }),
  adapt: ({ patch, patchText, ...input }) => ({ input: patch ?? patchText, ...input }),
  group: {
    name: 'patch',
    description: 'apply_patch, across files',
    isLoaded: ({ model }) => TRAINED_ON_IT.test(model),
  },
  uses: ['write', 'removeFile'],
  title: ({ input }) =>
    phrase('tool.apply_patch', {
      paths: pathsIn(input)
        .map(({ path }) => path)
        .slice(0, 5)
        .join(', '),
    }),
  needs: ({ input }) => [
    // Its change set says what is written. This makes it a change even where it names no file.
    { kind: 'write', path: '.' },
    ...pathsIn(input).flatMap(({ path, action }): Need[] => (action === 'Update' ? [{ kind: 'read', path }] : [])),
  ],
  run: async ({ input }, context) => (await import('./apply')).apply(input, context),
})

export const patch = defineExtension({ tools: [applyPatch] })
