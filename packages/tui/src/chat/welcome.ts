import { transplant } from "@covey/internal";
import { ACCENT, DIM, type Line, oneLineSpan, span, truncate } from "../text/line.js";
import { paragraph } from "../text/wrap.js";
import type { ChatOptions } from "./options.js";

export function welcomeLines({ name, covey, notices = [] }: ChatOptions, cwd: string, width: number): Line[] {
  const { userHome } = covey.configuration.paths;
  const folder = transplant(cwd, userHome, "~") ?? cwd;
  return [
    truncate([span(name, { ...ACCENT, bold: true }), span("  "), oneLineSpan(folder, DIM)], width),
    ...notices.flatMap((notice) => paragraph(notice, width, { color: "yellow" })),
  ];
}
