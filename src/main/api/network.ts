export interface HttpRequest {
  method?: string
  headers?: Record<string, string>
  body?: string
  signal: AbortSignal
}

/** Where a request goes, as it was judged. */
export interface Route {
  /** The only ones that are connected to. The name is not looked up again, except by a proxy. */
  addresses: string[]
  /** Past any proxy. */
  isDirect: boolean
}

/** It judges nothing: a tool declares a `host` need first. No redirect is followed. */
export interface Network {
  /** The IP addresses of a name; none if it is unknown here. */
  lookUp(hostname: string): Promise<string[]>
  /** Goes by the user's proxies and certificates. Read the body to its end, or abort `signal`. */
  fetch(url: URL, request: HttpRequest, route?: Route): Promise<Response>
  /** `value` is absent while the environment variable is not set. */
  searchKey(service: 'brave' | 'tavily'): { variable: string; value?: string }
}
