export const packaging = {
  'menu.putOnPath': '将“outrigger”加入 PATH…',
  'package.onPath': '命令已安装到 {{path}}。',
  'package.tryIt': '请在新的终端中试运行“outrigger --help”。如果找不到该命令，请将 {{folder}} 加入 PATH。',
  'package.notOnPath': '命令未安装。',
  'package.pathTaken': '{{path}} 已被其他文件占用；请将其移走后重试。',
  'package.pathUnwritable': '无法写入 {{path}}（{{cause}}）；请检查其所在文件夹后重试。',
  'package.moveFirst': '请将 Outrigger 移到“应用程序”文件夹，从那里打开后重试。',
  'package.noElectron':
    '无法下载窗口所需的 Electron；请检查网络，或将 ELECTRON_OVERRIDE_DIST_PATH 设为 Electron 41 或更高版本所在的文件夹。',
}
