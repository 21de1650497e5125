import { ACCENT, brief, DIM, type Line, span, truncate } from "../text/line.js";
import { paragraph } from "../text/wrap.js";
import type { ChatOptions } from "./options.js";

export function welcomeLines({ name, covey, notices = [] }: ChatOptions, width: number): Line[] {
  const { cwd, userHome } = covey.configuration.paths;
  const folder = `${cwd}/`.startsWith(`${userHome}/`) ? `~${cwd.slice(userHome.length)}` : cwd;
  return [
    truncate([span(name, { ...ACCENT, bold: true }), span("  "), brief(folder, DIM)], width),
    ...notices.flatMap((notice) => paragraph(notice, width, { color: "yellow" })),
  ];
}
