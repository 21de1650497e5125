import { transplant } from "@covey/internal";
import { ACCENT, DIM, type Line, oneLineSpan, span, truncate } from "../text/line.js";
import { paragraph } from "../text/wrap.js";
import type { ChatOptions } from "./options.js";

type Welcome = Pick<ChatOptions, "name" | "notices"> & { userHome: string };

export function welcomeLines({ name, userHome, notices = [] }: Welcome, cwd: string, width: number): Line[] {
  const folder = transplant(cwd, userHome, "~") ?? cwd;
  return [
    truncate([span(name, { ...ACCENT, bold: true }), span("  "), oneLineSpan(folder, DIM)], width),
    ...notices.flatMap((notice) => paragraph(notice, width, { color: "yellow" })),
  ];
}
