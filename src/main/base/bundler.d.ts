/** The bundler builds the module on its own and gives the file's path, for a thread or a process to run. */
declare module '*?modulePath' {
  const path: string
  export default path
}
