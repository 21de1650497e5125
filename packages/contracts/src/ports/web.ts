export interface WebRequest {
  url: string;
  headers?: Readonly<Record<string, string>>;
  /** If present, the request is a POST. */
  body?: string;
  maxBytes: number;
  /** For the whole exchange, in place of the port's own limit. */
  timeoutMs?: number;
  signal: AbortSignal;
}

export interface WebResponse {
  status: number;
  /** With lower-case names. */
  headers: Readonly<Record<string, string>>;
  body: Uint8Array;
  truncated: boolean;
}

export interface Web {
  /** Never follows a redirect, so that each hop can be judged. */
  request(request: WebRequest): Promise<WebResponse>;
}
