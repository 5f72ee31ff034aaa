export const undo = {
  'undo.snapshot': 'Saving a checkpoint of the project: {{done}} of {{total}} files',
  'undo.tooMany':
    'This project has more than {{limit}} files and folders, so undo cannot cover commands in it; list large folders in .gitignore.',
  'undo.tooBig':
    'This project is larger than the checkpoint store, so undo cannot cover commands in it; raise undo.storeMegabytes, or list large folders in .gitignore.',
  'undo.scanFailed': 'The checkpoint failed ({{cause}}), so undo cannot cover this command.',

  'undo.uncovered.general':
    'What commands did in ignored folders, in files over {{size}} MB (ignored ones: {{ignoredSize}} MB), outside the project, or to .git and its branches and commits.',
  'undo.uncovered.paths': 'What "{{command}}" did to {{paths}}.',
  'undo.uncovered.background': 'What "{{command}}" changed after it went to the background.',
  'undo.uncovered.command': 'All that "{{command}}" changed: it has no checkpoint.',
  'undo.uncovered.later': 'Whatever "{{command}}" did in a later turn: it changed no file that a checkpoint covers.',
  'undo.uncovered.git': 'The change to {{path}}: undo never writes to a repository’s .git.',

  'undo.nothing.undo': 'No turn in {{root}} has file changes left to undo.',
  'undo.nothing.redo': 'There is nothing to redo in {{root}}: no undo has come since its latest change.',
  'undo.running': 'The conversation "{{title}}" is running, so nothing was changed; stop it or let it end first.',
  'undo.commandRunning': '"{{command}}" is still running, so nothing was changed; stop it or let it end first.',
  'undo.stale': 'That turn has been undone or redone meanwhile, so nothing was changed; start again.',
  'undo.lost':
    'The checkpoint of {{path}} is missing or damaged, so nothing was changed; leave that file out with "outrigger {{direction}} --except", or restore it from git. The oldest checkpoints go when the store is full.',
  'undo.unresolved': 'You have changed {{path}} in the same place since; accept or reject its changes first.',
  'undo.cannotCommit': 'Nothing was changed: {{cause}}. Put that right and try again.',
  'undo.noFiles': 'No file has been changed since that message, so there is nothing to take back.',

  'undo.feedback.undo.turn_one': 'You undid “{{title}}” in {{count}} file',
  'undo.feedback.undo.turn_other': 'You undid “{{title}}” in {{count}} files',
  'undo.feedback.undo.turns_one': 'You undid {{turns}} turns, from “{{title}}” on, in {{count}} file',
  'undo.feedback.undo.turns_other': 'You undid {{turns}} turns, from “{{title}}” on, in {{count}} files',
  'undo.feedback.redo.turn_one': 'You redid “{{title}}” in {{count}} file',
  'undo.feedback.redo.turn_other': 'You redid “{{title}}” in {{count}} files',
  'undo.feedback.redo.turns_one': 'You redid {{turns}} turns, from “{{title}}” on, in {{count}} file',
  'undo.feedback.redo.turns_other': 'You redid {{turns}} turns, from “{{title}}” on, in {{count}} files',
  'undo.feedback.rewind': 'You rewound the conversation to here',

  'undo.cli.turn.undo': 'Undo "{{title}}" ({{date}})',
  'undo.cli.turn.redo': 'Redo "{{title}}" ({{date}})',
  'undo.cli.command': 'Changed while "{{command}}" ran, which may include what you saved meanwhile:',
  'undo.cli.restore': 'restore  {{path}}',
  'undo.cli.remove': 'remove   {{path}}',
  'undo.cli.change': 'change   {{path}}',
  'undo.cli.conflict': 'conflict {{path}}',
  'undo.cli.noChanges': 'No file needs to change.',
  'undo.cli.leftOut': 'Left out: {{path}}',
  'undo.cli.notCovered': 'Not covered:',
  'undo.cli.conflicts':
    'Nothing was changed, because of a conflict with later changes to {{paths}}; leave those out with --except PATH, or resolve it in the window.',
  'undo.cli.unknownPath':
    '--except {{path}} names nothing that this turn changed; see "outrigger {{direction}} --dry-run".',
  'undo.cli.noPath': '"{{direction}}" takes no path; name the folder with --project, or a file to keep with --except.',
  'undo.cli.ask': 'Go on? y or n: ',
  'undo.cli.declined': 'Nothing was changed.',
  'undo.cli.dryRun': 'This was a dry run: nothing was changed.',
  'undo.cli.done.undo': 'Undone. "outrigger redo" brings it back.',
  'undo.cli.done.redo': 'Redone.',
}
