export const undo = {
  'undo.snapshot': '正在保存项目的检查点：{{done}} / {{total}} 个文件',
  'undo.tooMany': '此项目的文件和文件夹超过 {{limit}} 个，因此无法撤销命令所做的更改；请将大文件夹加入 .gitignore。',
  'undo.tooBig':
    '此项目超出了检查点存储的容量，因此无法撤销命令所做的更改；请调高 undo.storeMegabytes，或将大文件夹加入 .gitignore。',
  'undo.scanFailed': '检查点保存失败（{{cause}}），因此无法撤销此命令。',

  'undo.uncovered.general':
    '命令对被忽略的文件夹、超过 {{size}} MB 的文件（被忽略的文件为 {{ignoredSize}} MB）、项目外的内容，以及 .git 及其分支和提交所做的操作。',
  'undo.uncovered.paths': '“{{command}}”对 {{paths}} 所做的操作。',
  'undo.uncovered.background': '“{{command}}”转到后台之后所做的更改。',
  'undo.uncovered.command': '“{{command}}”所做的全部更改：它没有检查点。',
  'undo.uncovered.later': '“{{command}}”在之后的轮次中所做的操作：它未更改检查点涵盖的任何文件。',
  'undo.uncovered.git': '对 {{path}} 的更改：撤销从不写入仓库的 .git。',

  'undo.nothing.undo': '{{root}} 中没有可撤销文件更改的轮次。',
  'undo.nothing.redo': '{{root}} 中没有可重做的内容：最近一次更改之后没有撤销过。',
  'undo.running': '对话“{{title}}”正在运行，因此未做任何更改；请先将其停止或等待其结束。',
  'undo.commandRunning': '“{{command}}”仍在运行，因此未做任何更改；请先将其停止或等待其结束。',
  'undo.stale': '该轮次在此期间已被撤销或重做，因此未做任何更改；请重新开始。',
  'undo.lost':
    '{{path}} 的检查点已丢失或损坏，因此未做任何更改；请用 "outrigger {{direction}} --except" 排除该文件，或从 git 恢复。存储已满时会删除最早的检查点。',
  'undo.unresolved': '你后来更改了 {{path}} 的同一位置；请先接受或拒绝其更改。',
  'undo.cannotCommit': '未做任何更改：{{cause}}。请解决后重试。',
  'undo.noFiles': '该消息之后没有文件被更改，因此没有可撤销的内容。',

  'undo.feedback.undo.turn_other': '你撤销了“{{title}}”，涉及 {{count}} 个文件',
  'undo.feedback.undo.turns_other': '你撤销了从“{{title}}”起的 {{turns}} 个轮次，涉及 {{count}} 个文件',
  'undo.feedback.redo.turn_other': '你重做了“{{title}}”，涉及 {{count}} 个文件',
  'undo.feedback.redo.turns_other': '你重做了从“{{title}}”起的 {{turns}} 个轮次，涉及 {{count}} 个文件',
  'undo.feedback.rewind': '你将对话回退到了此处',

  'undo.cli.turn.undo': '撤销“{{title}}”（{{date}}）',
  'undo.cli.turn.redo': '重做“{{title}}”（{{date}}）',
  'undo.cli.command': '“{{command}}”运行期间的更改，可能包含你同时保存的内容：',
  'undo.cli.restore': '恢复 {{path}}',
  'undo.cli.remove': '删除 {{path}}',
  'undo.cli.change': '更改 {{path}}',
  'undo.cli.conflict': '冲突 {{path}}',
  'undo.cli.noChanges': '没有需要更改的文件。',
  'undo.cli.leftOut': '已排除：{{path}}',
  'undo.cli.notCovered': '未涵盖：',
  'undo.cli.conflicts':
    '与后来对 {{paths}} 的更改冲突，因此未做任何更改；请用 --except PATH 排除这些文件，或在窗口中解决冲突。',
  'undo.cli.unknownPath': '--except {{path}} 不对应此轮次更改的任何内容；请查看 "outrigger {{direction}} --dry-run"。',
  'undo.cli.noPath': '"{{direction}}" 不接受路径；请用 --project 指定文件夹，或用 --except 指定要保留的文件。',
  'undo.cli.ask': '是否继续？输入 y 或 n：',
  'undo.cli.declined': '未做任何更改。',
  'undo.cli.dryRun': '这是试运行：未做任何更改。',
  'undo.cli.done.undo': '已撤销。可用 "outrigger redo" 恢复。',
  'undo.cli.done.redo': '已重做。',
}
