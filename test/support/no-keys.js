/** No test may reach the developer's keychain or spend their key. models/index.test.ts keeps the list complete. */
export const NO_KEYS = {
  OUTRIGGER_KEYCHAIN: 'off',
  ANTHROPIC_API_KEY: '',
  OPENAI_API_KEY: '',
  GEMINI_API_KEY: '',
  GOOGLE_GENERATIVE_AI_API_KEY: '',
  GOOGLE_API_KEY: '',
  OPENROUTER_API_KEY: '',
  DEEPSEEK_API_KEY: '',
  LM_API_TOKEN: '',
  VLLM_API_KEY: '',
}
