export const checks = {
  'checks.running': '正在检查：{{command}}',
  'checks.copying': '正在为检查创建副本…',
  'checks.timeout': '达到单项检查 {{seconds}} 秒的上限，已结束',
  'checks.waited': '因等待输入而被结束；检查必须能自行运行完毕，请关闭其提示或监视模式',
  'checks.notStarted': '无法启动',
  'checks.line.passed': '检查通过：{{command}}',
  'checks.line.failed': '检查失败：{{command}}',
  'checks.line.stale': '检查运行时的文件与现在不同，结果已过时：{{command}}',
  'checks.changedTests': '代理更改了测试或其运行方式，请先查看这些文件再相信通过的结果：{{paths}}',
  'checks.stillFailing': '工作尚未完成，因为这些检查仍然失败：{{commands}}。请告诉代理如何继续，或撤销此轮次。',
  'checks.overtaken': '文件在检查运行期间或之后发生了更改，因此结果已过时；请重新运行。',
  'checks.rewritten':
    '这些文件在两次检查运行期间都发生了更改，已被视为检查的输出：{{paths}}。若确实如此，请让 git 忽略它们；若是你自己保存的，请重新运行检查。',
  'checks.draftOnly':
    '检查通过时，草稿中有不会被应用的已忽略文件，因此结果对你的文件夹而言已过时：{{paths}}。请把它们复制过去，或重新运行检查（届时不带这些文件）。',
  'checks.changedCopy':
    '检查在其副本中更改了这些文件，因此结果并不针对将要保留的内容：{{paths}}。请在文件本身中做出这些更改，然后重新运行检查。',
  'checks.none': '没有可运行的检查；请在输入框中选择一项，或将其加入设置中的 "checks"。',
  'checks.notPassed': '检查未通过。',
  'checks.before': '对于此轮次之前的文件：',
  'checks.ask.before': '要在此轮次之前的副本上运行失败的检查，看看它们是否早已失败吗？[y/N] ',
  'reminder.checks': '检查失败，已让模型继续修复',
}
