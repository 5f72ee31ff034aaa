export const undo = {
  'undo.snapshot': 'Saving a checkpoint of the project: {{done}} of {{total}} files',
  'undo.tooMany':
    'This project has more than {{limit}} files and folders, so undo cannot cover commands in it; list large folders in .gitignore.',
  'undo.tooBig':
    'This project is larger than the checkpoint store, so undo does not cover what commands do to its largest files; raise undo.storeMegabytes, or list large folders in .gitignore.',
  'undo.scanFailed': 'The checkpoint failed ({{cause}}), so undo cannot cover this command.',
  'undo.noSnapshot': 'The project could not be scanned before it ran.',
  'undo.kept':
    'The {{size}} that this command removed are kept for {{days}} days, so that undo can bring them back. To free the space now, delete {{folder}}.',
  'undo.loss.tooMany':
    'What this removes or overwrites in {{paths}} would be lost for good: over {{limit}} files and folders are too many to keep for undo.',
  'undo.loss.tooLarge':
    'What this removes or overwrites in {{paths}} would be lost for good (files: {{files}}, {{size}}): no hard link can keep it for undo, and a copy may take at most {{limit}}.',
  'undo.loss.unreadable':
    'What this removes or overwrites in {{paths}} would be lost for good: not all of it can be read, so it cannot be kept for undo.',
  'undo.loss.failed':
    '{{path}} would be lost for good, since keeping it for undo failed ({{cause}}); put that right, or run the command yourself.',

  'undo.uncovered.index': 'What "{{command}}" did to git’s index: "git status" shows what is staged.',
  'undo.uncovered.paths': 'What "{{command}}" did to {{paths}}.',
  'undo.uncovered.refs': 'What "{{command}}" did to the commits, branches or stash in {{path}}.',
  'undo.uncovered.background': 'What "{{command}}" changed after it went to the background.',
  'undo.uncovered.afterTurn': 'What "{{command}}" changed after the turn had ended.',
  'undo.uncovered.command': 'What "{{command}}" changed: it has no checkpoint.',
  'undo.uncovered.crash': 'A crash cut off "{{command}}", which had changed no file that a checkpoint covers.',
  'undo.uncovered.later': 'Whatever "{{command}}" did in a later turn: it changed no file that a checkpoint covers.',
  'undo.uncovered.git': 'The change to {{path}}: undo does not rewrite files in a repository’s .git.',

  'undo.cannot': 'This turn cannot be taken back, so nothing was changed. {{reasons}}',
  'undo.cannot.uncovered': 'Not covered:',
  'undo.nothingToShow': 'No change here can be shown line by line. {{reasons}}',
  'undo.stays': '{{paths}}: {{reason}}',
  'undo.stays.arrived': 'It came from a place that no checkpoint covers, so this may be its only copy.',
  'undo.stays.sourceGone': 'It may hold the only copy of {{sources}}, which does not come back.',
  'undo.stays.stash':
    'It holds work from a git stash that is gone, so this is its only copy. "git stash" puts it away again.',
  'undo.stays.database': 'A database goes back only together with its log files.',
  'undo.stays.databaseChanged': 'The database has been written to since, and a part of that cannot be taken back.',
  'undo.stays.databaseUncovered': 'A part of the database has no checkpoint, and restoring the rest would corrupt it.',
  'undo.stays.repository': 'It belongs to a new git repository with commits. Delete its folder if you do not want it.',
  'undo.stays.repositoryMoved': 'A repository moves back only together with all its files.',
  'undo.stays.move': 'A move goes back only at both ends.',
  'undo.stays.cannotMove': 'It cannot move back to {{path}}: one of the two places has changed since.',
  'undo.stays.onlyByUndo': 'Only undoing the whole turn takes this back.',
  'undo.mustStay': 'Nothing was changed, because {{path}} must be kept. {{reason}}',
  'undo.needsSource': 'Nothing was changed: {{path}} may hold the only copy of {{source}}. Take back both, or neither.',
  'undo.databaseOpen':
    'Nothing was changed: a program ({{program}}) has the database {{path}} open, and would corrupt it. Stop that program, or leave the database out.',
  'undo.git.moved':
    'The turn moved git’s HEAD, so restoring files alone would leave changes that nobody made. Go back with "{{command}}", then undo again for what is left.',
  'undo.git.movedAgain':
    'The turn moved git’s HEAD, so restoring files alone would leave changes that nobody made. "{{command}}" goes back, but HEAD has moved again since: look at "git reflog" first.',
  'undo.git.unfinished':
    'The turn left a git {{operation}} unfinished. Go back with "{{command}}", then undo again for what is left.',
  'undo.git.cloned':
    'The turn cloned a repository into {{path}}, and its files must not be parted from it. Git has no command that takes a clone back: delete it yourself if you do not want it, then undo again for what is left.',
  'undo.git.linked':
    'The turn added the worktree or submodule {{path}}, and its files must not be parted from git’s records. Go back with "git worktree remove {{quoted}}" or "git rm {{quoted}}", then undo again for what is left.',
  'undo.git.inUse': 'The repository {{path}} has been worked in since, and that work would be lost.',
  'undo.git.setAside': 'The repository that is in {{path}} now holds work of its own, so it is set aside as {{aside}}.',

  'undo.nothing.undo': 'No turn in {{root}} has file changes left to undo.',
  'undo.nothing.redo': 'There is nothing to redo in {{root}}: no turn is undone.',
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
  'undo.cli.command': 'Changed by "{{command}}":',
  'undo.cli.doubt.long': 'Changed while "{{command}}" ran, long enough for you to have saved these yourself:',
  'undo.cli.doubt.overlap': 'Changed while "{{command}}" and a command of another conversation both ran:',
  'undo.cli.doubt.crash': 'Changed since "{{command}}" began. A crash cut it off, so these may be your own changes:',
  'undo.cli.doubtful':
    'Nothing was changed, because the changes to {{paths}} may not be this turn’s; pass --yes to take them back too, or --except PATH to keep one.',
  'undo.cli.staying': 'Left as it is. {{reason}}',
  'undo.cli.earlier': 'To undo the turn before it, "{{title}}", run "outrigger undo --turn {{id}}".',
  'undo.cli.unknownTurn':
    '--turn {{turn}} names no turn of this project to {{direction}}; see "outrigger undo --list".',
  'undo.cli.state.undone': '(undone)',
  'undo.cli.state.uncovered': '(not covered)',
  'undo.cli.progress.checking': 'Checking files: {{done}} of {{total}}',
  'undo.cli.progress.writing': 'Writing files: {{done}} of {{total}}',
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
  'undo.cli.ask': 'Take these back too, though they may be yours: {{paths}}? y or n: ',
  'undo.cli.declined': 'Nothing was changed. --except PATH keeps a file as it is, and takes back the rest.',
  'undo.cli.dryRun': 'This was a dry run: nothing was changed.',
  'undo.cli.done.undo': 'Undone. "outrigger redo" brings it back.',
  'undo.cli.done.redo': 'Redone.',
}
