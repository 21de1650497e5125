import { type Covey, CoveyError, type Session } from "@covey/contracts";
import { formatTime, oneLine } from "@covey/internal";
import type { Cli } from "../../cli.js";
import { formatTable } from "../../table.js";

type Point = Awaited<ReturnType<Session["rewindPoints"]>>[number];

const SHOWN_CHARACTERS = 100;

export async function rewindSession(
  cli: Cli,
  covey: Covey,
  id: string,
  { number, json }: { number?: number; json?: boolean },
): Promise<void> {
  const session = await covey.openSession({ resume: id, keep: "none", onEvent: (event) => cli.warnOfEvent(event) });
  const points = await session.rewindPoints();
  if (number === undefined) {
    if (json) return cli.printJson({ session_id: id, points: points.map((point, i) => pointJson(point, i + 1)) }, 2);
    cli.print(listing(points));
    if (points.length > 0) cli.warn(`To go back to before prompt N: ${cli.name} sessions rewind ${id} N`);
    return;
  }

  const point = points[number - 1];
  if (!point) throw new CoveyError(`There is no prompt ${number}.\n${listing(points)}`, { code: "usage" });
  await session.rewind(point.seq);
  if (json) return cli.printJson({ session_id: id, rewound_to: pointJson(point, number) }, 2);
  cli.print(`Rewound to before prompt ${number}: ${oneLine(point.text, SHOWN_CHARACTERS)}`);
  cli.print(`Files stay as they are. To go on: ${cli.name} -p "prompt" --resume ${id}`);
}

function listing(points: readonly Point[]): string {
  if (points.length === 0) return "This session has no prompt to go back to.";
  const rows = points.map(({ at, text }, index) => [
    String(index + 1),
    formatTime(at),
    oneLine(text, SHOWN_CHARACTERS),
  ]);
  return formatTable([["N", "SENT", "PROMPT"], ...rows]);
}

function pointJson({ at, text }: Point, number: number): object {
  return { number, sent_at: new Date(at).toISOString(), prompt: text };
}
