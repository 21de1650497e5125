import { type Covey, CoveyError, type Session } from "@covey/contracts";
import { formatTime, formatUndo, oneLine } from "@covey/internal";
import { type Cli, EXIT } from "../../cli.js";
import { formatTable } from "../../table.js";
import { openIdle } from "./undo.js";

type Point = Awaited<ReturnType<Session["rewindPoints"]>>[number];

export interface RewindFlags {
  files?: boolean;
  filesOnly?: boolean;
  json?: boolean;
}

const SHOWN_CHARACTERS = 100;

export async function rewindSession(
  cli: Cli,
  covey: Covey,
  id: string,
  { number, json, files, filesOnly }: RewindFlags & { number?: number },
): Promise<void> {
  const session = await openIdle(cli, covey, id);
  const points = await session.rewindPoints();
  if (number === undefined) {
    if (files || filesOnly) throw new CoveyError(`Give the number of a prompt.\n${listing(points)}`, { code: "usage" });
    if (json) return cli.printJson({ session_id: id, points: points.map((point, i) => pointJson(point, i + 1)) }, 2);
    cli.print(listing(points));
    if (points.length > 0) cli.warn(`To go back to before prompt N: ${cli.name} sessions rewind ${id} N`);
    return;
  }

  const point = points[number - 1];
  if (!point) throw new CoveyError(`There is no prompt ${number}.\n${listing(points)}`, { code: "usage" });
  const report = await session.rewind(point.seq, { files: files || filesOnly, conversation: !filesOnly });
  const isRewound = !filesOnly && report?.status !== "conflict";
  if (!isRewound && report?.status !== "done") cli.exitCode = EXIT.failure;
  if (json)
    return cli.printJson({ session_id: id, rewound_to: isRewound ? pointJson(point, number) : null, files: report }, 2);
  if (report) cli.print(formatUndo(report, "undo"));
  if (!isRewound) return;
  cli.print(`Rewound to before prompt ${number}: ${oneLine(point.text, SHOWN_CHARACTERS)}`);
  cli.print(`${report ? "" : "Files stay as they are. "}To go on: ${cli.name} -p "prompt" --resume ${id}`);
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
