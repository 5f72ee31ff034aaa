export const sandbox = {
  'sandbox.unavailable.platform':
    '沙箱无法启动：需要 Linux 或 macOS。请在 WSL 2 中运行 Outrigger，或将 sandbox.mode 设为 "off"。',
  'sandbox.unavailable.missing':
    '沙箱无法启动：系统缺少 {{packages}}。请用包管理器安装，或将 sandbox.mode 设为 "off"。',
  'sandbox.unavailable.namespaces':
    '沙箱无法启动：{{cause}}。请允许 bubblewrap 创建用户命名空间（Ubuntu 24.04 和容器对此有限制），或将 sandbox.mode 设为 "off"。',
  'sandbox.unavailable.other': '沙箱无法启动：{{cause}}。请解决该问题，或将 sandbox.mode 设为 "off"。',
  'sandbox.offer': '允许后，整条命令将以你的全部权限在沙箱外运行一次。',
  'sandbox.blocked': '沙箱阻止了以下操作：{{what}}。该命令已运行了一部分，再次运行将从头开始。',
  'sandbox.blocked.write': '写入 {{path}}（sandbox.allowWrite）',
  'sandbox.blocked.protected': '写入受保护的路径 {{path}}',
  'sandbox.blocked.project': '写入 {{path}}（permissions.cwdWriteFile）',
  'sandbox.blocked.secret': '读取机密 {{path}}（allowSecretFiles）',
  'sandbox.blocked.variable': '变量 {{name}}（sandbox.allowVariables）',
  'sandbox.blocked.host': '连接 {{host}}（sandbox.allowHosts）',
  'sandbox.blocked.network': '未经沙箱代理服务器的连接（sandbox.allowHosts）',
  'sandbox.blocked.socket': '使用 Unix 套接字',
}
