import type { Diagnostic } from "@covey/contracts";
import { formatDiagnostic, plural } from "@covey/internal";
import { type Cli, EXIT } from "../cli.js";

export function warnOf(cli: Cli, diagnostics: readonly Diagnostic[]): void {
  for (const diagnostic of diagnostics) if (diagnostic.severity !== "info") cli.warn(formatDiagnostic(diagnostic));
}

/** The end of a `validate` command: as JSON with the fields of `json`, if that is given. Errors make it fail. */
export function printVerdict(cli: Cli, diagnostics: readonly Diagnostic[], checked: string, json?: object): void {
  const count = (level: Diagnostic["severity"]): number =>
    diagnostics.filter(({ severity }) => severity === level).length;
  if (count("error") > 0) cli.exitCode = EXIT.failure;
  const verdict = `${checked}: ${plural(count("error"), "error")}, ${plural(count("warning"), "warning")}.`;
  if (json) cli.printJson({ valid: count("error") === 0, ...json, diagnostics }, 2);
  else cli.print([...diagnostics.map(formatDiagnostic), verdict].join("\n"));
}
