/**
 * A failure whose message is fit to show a person: it names the cause and what to do.
 * `code` lets programs tell failures apart: `usage` (exit code 2), `max_budget`, `store`, `session_busy` and so on.
 */
export class CoveyError extends Error {
  override readonly name: string = "CoveyError";
  readonly code: string;

  constructor(message: string, options: { code?: string; cause?: unknown } = {}) {
    super(message, { cause: options.cause });
    this.code = options.code ?? "error";
  }
}

/** The message of whatever was thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a thrown error, Covey's or the system's. It works across copies of this package, as `instanceof` does not. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

/** Something wrong with a file, a server or a plugin, which did not stop the rest from working. */
export interface Diagnostic {
  /** The file, or else the name of the thing at fault. */
  path: string;
  line?: number;
  severity: "error" | "warning" | "info";
  /** Says what is wrong and how to mend it. */
  message: string;
}
