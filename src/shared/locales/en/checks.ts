export const checks = {
  'checks.running': 'Checking: {{command}}',
  'checks.copying': 'Making a copy for the checks…',
  'checks.timeout': 'Ended at the limit of {{seconds}} s for a check',
  'checks.waited':
    'Ended because it waited for input; a check must run to its end by itself, so switch off its prompts or watch mode',
  'checks.notStarted': 'Could not be started',
  'checks.line.passed': 'Check passed: {{command}}',
  'checks.line.failed': 'Check failed: {{command}}',
  'checks.line.stale': 'Check is stale, since it ran on other files: {{command}}',
  'checks.changedTests':
    'The agent changed tests or how they are run, so look at these before you trust a pass: {{paths}}',
  'checks.stillFailing':
    'The work is not done, because these checks still fail: {{commands}}. Tell the agent how to go on, or undo the turn.',
  'checks.overtaken': 'The files changed while or after the checks ran, so their verdict is stale; run them again.',
  'checks.rewritten':
    'These changed during both runs of the checks, and were taken for their output: {{paths}}. If so, have git ignore them; if you saved one yourself, run the checks again.',
  'checks.draftOnly':
    'The checks passed beside ignored files that stay in the draft, so the verdict is stale for your folder: {{paths}}. Copy them there, or run the checks again, which tries without them.',
  'checks.changedCopy':
    'The checks changed these files in their copy, so the verdict is not about what would be kept: {{paths}}. Make those changes in the files themselves, and run the checks again.',
  'checks.none': 'There is no check to run; choose one in the composer, or add it to "checks" in the settings.',
  'checks.notPassed': 'The checks did not pass.',
  'checks.before': 'On the files as they were before the turn:',
  'checks.ask.before':
    'Run the failing checks on a copy from before this turn, to see whether they failed already? [y/N] ',
  'reminder.checks': 'A check failed, so the model was sent back to work',
}
