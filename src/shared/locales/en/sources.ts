export const sources = {
  'ui.tab.sources': 'Your set-up',
  'doctor.topic.sources': 'Your set-up',
  'sources.title': 'Picked up for this project',
  'sources.hint':
    'Files that you keep for Outrigger, Claude Code, Codex, Cursor or Copilot work where they lie. Text that a conversation already holds stays in it.',
  'sources.noProject': 'Open a folder to see what is picked up for it.',
  'sources.none': 'No instructions, skills, commands, sub-agents or rules were found.',
  'sources.kind.instructions': 'Instructions',
  'sources.kind.skill': 'Skills',
  'sources.kind.command': 'Slash commands',
  'sources.kind.agent': 'Sub-agents',
  'sources.kind.rules': 'Permission rules',
  'sources.line': '{{path}}: {{text}}',
  'sources.total': 'Together they add about {{tokens}} tokens to every request.',
  'sources.cost.standing': 'About {{tokens}} tokens in every request.',
  'sources.cost.onUse': 'About {{tokens}} tokens once used.',
  'sources.off': 'Switched off.',
  'sources.skipped': 'Not used.',
  'sources.empty': 'It is empty.',
  'sources.manual': 'It has no globs and no description, so it applies only when you mention it.',
  'sources.sameText': 'It has the same text as {{other}}.',
  'sources.sameName': '{{other}} has the same name, and comes first.',
  'sources.inFolder': 'For files under {{folder}}/.',
  'sources.globs': 'For files that match {{globs}}.',
  'sources.described': 'The model gets its description, and reads the rest when that fits.',
  'sources.imported': 'Imported by {{other}}.',
  'sources.command': 'Runs when you type /{{name}}.',
  'sources.modelAlias': 'It runs on the conversation’s model; for another, write PROVIDER/ID in place of {{model}}.',
  'sources.unknownTools': 'These tools have no counterpart here, so it goes without: {{tools}}.',
  'sources.hidden':
    '{{path}} was skipped, because {{other}} stands in for it; import it from {{other}} with @ to use both, or switch one off in Settings → Your set-up.',
  'sources.tooManyImports':
    '{{path}} was skipped, because imports go 5 deep and to 100 files at most; import it more directly.',
  'sources.rules.count': 'Rules in force: {{number}}.',
  'sources.rules.waiting': 'These wait for your trust in the project: {{rules}}.',
  'sources.rules.skipped': 'These have no counterpart here, and are skipped: {{rules}}.',
  'sources.rules.untrusted':
    'The allow rules in {{root}}/.claude are new or have changed, and wait for your trust; run outrigger trust, or look at them in Settings → Permissions.',
  'sources.rules.broken':
    'The rules of {{file}} do not hold, and no allow rule of Claude Code’s does, until you correct that file.',
  'sources.rules.unenforced':
    'These deny rules of {{file}} do not hold here: {{rules}}; deny those commands or tools in Settings → Auto Execute.',
  'sources.rules.unasked':
    'These ask rules of {{file}} do not hold here, so what they name may run unasked: {{rules}}; write a Bash rule for each single command, or set the tool to ask in Settings → Auto Execute.',
  'sources.hooks':
    'Claude Code’s hooks in {{file}} do not run here ({{events}}), so they guard and check nothing; write a guard as a deny rule in Settings → Auto Execute or as an extension, and a test as a check.',
  'sources.rules.deny': 'The rule {{rule}} in Claude Code’s settings denies this for {{path}}.',
  'sources.rules.ask': 'The rule {{rule}} in Claude Code’s settings asks about {{path}}.',
  'sources.fromClaude': 'From Claude Code’s settings',
}
