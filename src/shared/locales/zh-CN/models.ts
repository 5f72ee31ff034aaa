export const models = {
  'models.none':
    '未选择模型；请在窗口中连接模型、在 settings.json 中设置 "model"，或设置 ANTHROPIC_API_KEY、OPENAI_API_KEY、GEMINI_API_KEY 等密钥。',
  'models.unknownProvider':
    '没有名为 "{{provider}}" 的提供方；请从 {{known}} 中选择，或在 settings.json 的 "providers" 下添加。',
  'models.noAddress': '提供方 "{{provider}}" 没有地址；请在 settings.json 中设置 providers.{{provider}}.baseUrl。',
  'models.noKey': '提供方 "{{provider}}" 需要密钥；请在“设置”中输入，或设置 {{variable}}。',
  'models.keyRequired': '{{address}} 上的服务器需要密钥（{{detail}}）；请在设置中输入。',
  'models.wrongKey': '服务器 {{address}} 拒绝了密钥（{{detail}}）；请在“设置”中输入有效的密钥。',
  'models.wrongKeyInVariable': '服务器 {{address}} 拒绝了 {{variable}} 中的密钥（{{detail}}）；请将其设为有效的密钥。',
  'models.malformedKey': '"{{provider}}" 的密钥含有无效字符；请重新复制。',
  'models.forbidden': '服务器 {{address}} 拒绝访问（{{detail}}）；请检查密钥的权限。',
  'models.chosenProviderGone': '此对话使用 {{model}}，但其提供方已不在设置中；请为它另选模型，或重新添加该提供方。',
  'models.proxyFailed':
    '无法通过代理连接 {{address}}（{{detail}}）；请检查 HTTPS_PROXY 或 HTTP_PROXY 中的地址和登录信息，或将该服务器加入 NO_PROXY。',
  'models.unreachable': '无法连接模型服务器 {{address}}（{{detail}}）；请确认它正在运行且地址正确。',
  'models.silent': '服务器 {{address}} 未及时响应；请检查地址，或等模型加载完成后重试。',
  'models.wrongAddress': '{{address}} 上没有模型 API 响应；请检查地址，它通常以 /v1 结尾。',
  'models.noApi': '{{address}} 上没有模型 API 响应（{{detail}}）；请检查地址，它通常以 /v1 结尾。',
  'models.unknownModel': '服务器 {{address}} 没有模型 "{{model}}"（{{detail}}）；请从它列出的模型中选择。',
  'models.quota': '{{address}} 的配额或余额已用完（{{detail}}）；请充值，或选择其他模型。',
  'models.busy': '服务器 {{address}} 繁忙（{{detail}}）；请稍后重试。',
  'models.contextFull': '对话超出了 "{{model}}" 的上下文（{{detail}}）；请新建对话，或增大模型的上下文。',
  'models.dropped': '与 {{address}} 的连接在回复完成前中断；请重试。',
  'models.endedEarly': '服务器 {{address}} 在回复完成前将其结束（{{detail}}）；请重试。',
  'models.stalled': '服务器 {{address}} 已有 {{minutes}} 分钟未发送任何内容；请重试。',
  'models.waiting': '正在等待 {{address}} 上的模型，它可能正在加载或读取对话…',
  'models.endlessReply':
    '"{{model}}" 的回复没有尽头，已在 {{characters}} 个字符后因达到上限而停止；请减少单次请求的内容，或选择其他模型。',
  'models.endlessCalls':
    '"{{model}}" 的回复超过了 {{calls}} 次工具调用的上限，均未执行；请减少单次请求的内容，或选择其他模型。',
  'models.endlessAnswer':
    '服务器 {{address}} 发送的数据超过了 {{megabytes}} MB 的上限，仍未完成响应；请检查地址和服务器。',
  'models.filtered': '提供方拦截了 "{{model}}" 的回复；请换种说法，或选择其他模型。',
  'models.refused': '提供方拦截了 "{{model}}" 的回复（{{detail}}）；请换种说法，或选择其他模型。',
  'models.failed': '服务器 {{address}} 报告了错误（{{detail}}）；请重试，或选择其他模型。',
  'models.loading': '正在加载 {{model}}…',
  'models.noToolCalls':
    '{{model}} 作出了回复，但没有按要求调用工具；请选择支持工具的模型，或在其服务器中开启工具调用。',
  'models.raiseWindow.ollama':
    '如需调高，请在 Ollama 的设置中修改 Context length，或使用 OLLAMA_CONTEXT_LENGTH=32768 启动 Ollama。模型 Modelfile 中的 num_ctx 优先于这两者。',
  'models.raiseWindow.lmstudio': '如需调高，请在 LM Studio 中将 Context Length 设为 32768 或更大，并重新加载模型。',
  'models.customProvider': '其他兼容 OpenAI 的服务器',
  'keys.unreadableFile': '无法读取 {{path}} 中的密钥；请修复或删除该文件，然后重新输入密钥。',
  'keys.unwritableFile': '无法将密钥保存到 {{path}}（{{cause}}）；请确认该文件夹可写。',
  'keys.lockedKeychain': '密钥链未提供 "{{provider}}" 的密钥；请将其解锁，或在“设置”中重新输入密钥。',
}
