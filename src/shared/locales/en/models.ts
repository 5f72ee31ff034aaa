export const models = {
  'models.none':
    'No model is chosen; connect one in the window, set "model" in settings.json, or set a key such as ANTHROPIC_API_KEY, OPENAI_API_KEY or GEMINI_API_KEY.',
  'models.unknownProvider':
    'There is no provider named "{{provider}}"; choose one of {{known}}, or add it under "providers" in settings.json.',
  'models.noAddress':
    'The provider "{{provider}}" has no address; set providers.{{provider}}.baseUrl in settings.json.',
  'models.noKey': 'The provider "{{provider}}" needs a key; enter one in Settings, or set {{variable}}.',
  'models.keyRequired': 'The server at {{address}} needs a key ({{detail}}); enter one in Settings.',
  'models.wrongKey': 'The server at {{address}} refused the key ({{detail}}); enter a valid one in Settings.',
  'models.wrongKeyInVariable':
    'The server at {{address}} refused the key in {{variable}} ({{detail}}); set it to a valid one.',
  'models.malformedKey': 'The key for "{{provider}}" holds a character that no key has; copy it again.',
  'models.forbidden': 'The server at {{address}} denied access ({{detail}}); check what your key may use.',
  'models.chosenProviderGone':
    'This conversation uses {{model}}, whose provider is no longer in the settings; choose another model for it, or add the provider again.',
  'models.proxyFailed':
    'Could not reach {{address}} through the proxy ({{detail}}); check the address and the login in HTTPS_PROXY or HTTP_PROXY, or name the server in NO_PROXY.',
  'models.unreachable':
    'Could not reach the model server at {{address}} ({{detail}}); check that it is running and that the address is right.',
  'models.silent':
    'The server at {{address}} did not answer in time; check the address, or try again once its model has loaded.',
  'models.wrongAddress': 'No model API answers at {{address}}; check the address, which usually ends in /v1.',
  'models.noApi': 'No model API answers at {{address}} ({{detail}}); check the address, which usually ends in /v1.',
  'models.unknownModel': 'The server at {{address}} has no model "{{model}}" ({{detail}}); choose one that it lists.',
  'models.quota': 'The quota or credit at {{address}} is used up ({{detail}}); add more, or choose another model.',
  'models.busy': 'The server at {{address}} is busy ({{detail}}); try again in a moment.',
  'models.contextFull':
    'The conversation does not fit the context of "{{model}}" ({{detail}}); start a new one, or give the model a larger context.',
  'models.dropped': 'The connection to {{address}} broke before the reply was complete; try again.',
  'models.endedEarly': 'The server at {{address}} ended the reply before it was complete ({{detail}}); try again.',
  'models.stalled': 'The server at {{address}} sent nothing for {{minutes}} minutes; try again.',
  'models.waiting': 'Waiting for the model at {{address}}, which may be loading or reading the conversation…',
  'models.endlessReply':
    'The reply of "{{model}}" had no end, and was stopped at the limit, after {{characters}} characters; ask for less at once, or choose another model.',
  'models.endlessCalls':
    'The reply of "{{model}}" went past the limit of {{calls}} tool calls, and none was run; ask for less at once, or choose another model.',
  'models.endlessAnswer':
    'The server at {{address}} sent more than the limit of {{megabytes}} MB without finishing its answer; check the address and the server.',
  'models.filtered': 'The provider withheld the reply of "{{model}}"; reword the request, or choose another model.',
  'models.refused':
    'The provider withheld the reply of "{{model}}" ({{detail}}); reword the request, or choose another model.',
  'models.failed': 'The server at {{address}} reported an error ({{detail}}); try again, or choose another model.',
  'models.loading': 'Loading {{model}}…',
  'models.noToolCalls':
    '{{model}} answered without calling the tool that it was asked to call; choose a model that supports tools, or turn on tool calls in its server.',
  'models.raiseWindow.ollama':
    'To raise it, set Context length in Ollama’s settings, or start Ollama with OLLAMA_CONTEXT_LENGTH=32768. A num_ctx in the model’s Modelfile overrides both.',
  'models.raiseWindow.lmstudio':
    'To raise it, load the model again in LM Studio with a Context Length of 32768 or more.',
  'models.customProvider': 'Other OpenAI-compatible server',
  'keys.unreadableFile': 'The keys in {{path}} cannot be read; repair or delete that file, then enter the key again.',
  'keys.unwritableFile': 'The key could not be saved in {{path}} ({{cause}}); check that the folder is writable.',
  'keys.lockedKeychain':
    'The keychain did not give the key for "{{provider}}"; unlock it, or enter the key again in Settings.',
}
