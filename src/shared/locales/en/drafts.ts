export const drafts = {
  'draft.snapshot': 'Making the draft: noting its start, {{done}} of {{total}} files…',
  'draft.cannotMake':
    'The draft could not be made ({{cause}}); put that right and send the message again, or work in the folder.',
  'draft.gone': 'There is no draft {{id}}; "outrigger draft list" shows those that exist.',
  'draft.stillMaking': 'The draft {{id}} is still being made; wait for its turn to end.',
  'draft.running': 'The agent is still working in the draft "{{title}}"; wait for it, or stop it.',
  'draft.notChanged': 'The draft has changed nothing at {{path}}; "outrigger draft diff" shows what it has.',
  'draft.undecided': '{{path}} needs a choice of its own; accept or reject it, then apply.',
  'draft.stale':
    'Nothing was written, since the draft has been applied, updated or undone in the meantime; look at what it holds now, and apply it again.',
  'draft.cannot.apply':
    'The draft was not applied, and your folder is as it was: {{cause}}. Put that right, and apply it again.',
  'draft.cannot.update': 'The draft was not updated, and is as it was: {{cause}}. Put that right, and try again.',
  'draft.install':
    'The draft has changed {{paths}}. Installed packages do not come back, so install them in your folder after applying.',
  'draft.fresh': 'Going on in a fresh draft of the folder',
  'draft.orphanTitle': 'Draft of a deleted conversation',
  'draft.feedback.reviewed': 'You reviewed the draft',
  'draft.feedback.applied_one': 'You applied 1 file from the draft',
  'draft.feedback.applied_other': 'You applied {{count}} files from the draft',
  'draft.feedback.updated_one': 'You brought 1 file from the folder into the draft',
  'draft.feedback.updated_other': 'You brought {{count}} files from the folder into the draft',
  'draft.hold.conflict': 'You have changed the same lines since. Accepting gives up your version of them.',
  'draft.hold.markers': 'It still holds conflict markers.',
  'draft.hold.removal': 'This removes work of yours that was not committed.',
  'draft.hold.reversion': 'This takes back changes of yours that were not committed.',
  'draft.hold.protected': 'This file is protected, so only a person can let it change.',
  'draft.cli.usage':
    'Name one of list, diff, check, apply, update or discard, and at most one draft; see "outrigger draft --help".',
  'draft.cli.none': 'This project has no draft; "outrigger run --draft" starts one.',
  'draft.cli.ready_one':
    'The draft {{id}} has 1 changed file. See it with "outrigger draft diff", and take it with "outrigger draft apply".',
  'draft.cli.ready_other':
    'The draft {{id}} has {{count}} changed files. See them with "outrigger draft diff", and take them with "outrigger draft apply".',
  'draft.cli.size_one': '1 file, +{{added}} −{{removed}}',
  'draft.cli.size_other': '{{count}} files, +{{added}} −{{removed}}',
  'draft.cli.clean': 'nothing to apply',
  'draft.cli.running': 'running',
  'draft.cli.disk': '{{size}} on disk',
  'draft.cli.applying': 'Apply the draft {{id}}, "{{title}}"',
  'draft.cli.add': 'add {{path}}',
  'draft.cli.change': 'change {{path}}',
  'draft.cli.remove': 'remove {{path}}',
  'draft.cli.hold.conflict': 'You have changed the same lines since:',
  'draft.cli.hold.markers': 'These still hold conflict markers:',
  'draft.cli.hold.removal': 'This would remove work that you had not committed:',
  'draft.cli.hold.reversion': 'This would take back changes that you had not committed:',
  'draft.cli.hold.protected': 'These are protected:',
  'draft.cli.staying': 'These are ignored, and stay in the draft:',
  'draft.cli.conflicts':
    'Nothing was changed, because of conflicts in {{paths}}. Leave them out with --except, settle them in the app, or hand them to the agent: "outrigger draft update --markers", then "outrigger run --continue".',
  'draft.cli.ask.protected': 'Change the protected {{paths}}? [y/N] ',
  'draft.cli.ask.uncommitted': 'Remove or take back your uncommitted work in {{paths}}? [y/N] ',
  'draft.cli.ask.discard': 'Discard "{{title}}" with its unapplied work ({{work}})? [y/N] ',
  'draft.cli.refused.protected':
    'Nothing was changed, because only a person can let {{paths}} change. Agree on a terminal or in the app, or leave them out with --except.',
  'draft.cli.refused.uncommitted':
    'Nothing was changed, because your uncommitted work in {{paths}} would be lost. Leave them out with --except, or confirm with --yes.',
  'draft.cli.refused.discard':
    '"{{title}}" was kept, because it has unapplied work ({{work}}). Apply it first, or confirm with --yes.',
  'draft.cli.applied': 'Applied. "outrigger undo" takes it back.',
  'draft.cli.nothing': 'There is nothing to apply.',
  'draft.cli.updated_one': 'Brought 1 file into the draft.',
  'draft.cli.updated_other': 'Brought {{count}} files into the draft.',
  'draft.cli.marked': 'These now hold conflict markers; "outrigger run --continue" can have the agent settle them:',
  'draft.cli.notUpdated':
    '{{paths}} conflict with the draft, and were left as they were. For text, --markers brings both versions.',
  'draft.cli.discarded': 'Discarded the draft {{id}}, "{{title}}".',
}
