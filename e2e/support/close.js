/** Playwright closes an app with `app.quit()`, which on macOS asks while work runs. This makes its `close` answer yes. */
export function confirmingClose(app) {
  const close = app.close.bind(app)
  app.close = async () => {
    // An app that has ended already evaluates nothing.
    await app.evaluate(({ dialog }) => void (dialog.showMessageBox = async () => ({ response: 0 }))).catch(() => {})
    await close()
  }
  return app
}
