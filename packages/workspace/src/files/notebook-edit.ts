// Applies an Edit to a notebook's cells. The JSON of what it does not touch stays byte for byte.
import { randomUUID } from "node:crypto";
import { CoveyError } from "@covey/contracts";
import { findNodeAtLocation, type Node, parseTree } from "jsonc-parser";
import { spliceKeepingEnds } from "./line-ends.js";
import { headingOf, type Notebook } from "./notebook.js";
import { planReplacement, type Request } from "./replace.js";

/** A cell after the edit. `index` is its place before, if it had one. */
interface Draft {
  index: number | undefined;
  type: string;
  source: string;
}

interface Edited {
  json: string;
  report: string;
  /** The cells' text, before and after. */
  texts: [string, string];
}

export function editNotebook(notebook: Notebook, json: string, request: Request): Edited {
  const { tag, cells } = notebook;
  const parts = cells.map((cell, index) => `${headingOf(notebook, cell, index)}\n${cell.source}\n`);
  const text = parts.join("");
  const heading = new RegExp(`^<${tag} (?:(\\d+) )?(\\w+)>(?:\\n|$(?![^]))`, "gm");
  const outputs = new RegExp(`\\n<${tag}-output>\\n[^]*?\\n</${tag}-output>`, "g");
  const [before = "", after = ""] = [request.before, request.after].map((given) => given.replace(outputs, ""));
  if (before === "" && cells.length > 0)
    throw new CoveyError("old_string holds only a cell's output, which Edit cannot change. Run the notebook instead.");
  const headings = [...text.matchAll(heading)].map(({ 0: line, index }) => ({
    start: index,
    end: index + line.length,
  }));
  const cellAt = (offset: number): number => headings.findLastIndex(({ start }) => start <= offset) + 1;
  const target = {
    text,
    admits: ({ start, end }: { start: number; end: number }) =>
      before.includes(`<${tag} `) || !headings.some((each) => start < each.end && end > each.start),
    placesOf(starts: readonly number[]) {
      const numbers = [...new Set(starts.slice(0, 5).map(cellAt))];
      return `${numbers.length === 1 ? "cell" : "cells"} ${numbers.join(", ")}`;
    },
  };
  const isFirst = before === "" && cells.length === 0;
  const { replacements, report } = isFirst
    ? { replacements: [{ start: 0, end: 0, text: after }], report: `Edited ${request.shown}.` }
    : planReplacement(target, { ...request, before, after });
  const endsCell = (offset: number): boolean =>
    offset === text.length || headings.some(({ start }) => start === offset);
  // The line end after a source is no part of it. It goes with a whole cell, and otherwise stays.
  const kept = replacements.map((each) => {
    if (each.text === "" && endsCell(each.start)) return endsCell(each.end + 1) ? { ...each, end: each.end + 1 } : each;
    return endsCell(each.end) && !each.text.endsWith("\n") ? { ...each, text: `${each.text}\n` } : each;
  });
  const changed = spliceKeepingEnds(text, kept);
  const drafts = draftsIn(changed, heading, notebook);
  const isStale = ({ index = -1, source }: Draft): boolean =>
    Boolean(cells[index]?.outputs.length) && cells[index]?.source !== source;
  const isRenumbered = drafts.length !== cells.length || drafts.some(({ index }, at) => index !== at);
  const remarks = [
    isRenumbered && `It now has ${drafts.length} cells, numbered anew from 1.`,
    drafts.some(isStale) && "Outputs are from before the change: nothing was run.",
  ];
  return {
    json: rewritten(json, notebook, drafts),
    report: [report, ...remarks].filter(Boolean).join("\n"),
    texts: [text, changed],
  };
}

function draftsIn(text: string, heading: RegExp, { tag, cells }: Notebook): Draft[] {
  const [start = "", ...pieces] = text.split(heading);
  const form = `A cell starts with a line of its own, such as <${tag} code> or <${tag} markdown>.`;
  if (start.trim() !== "") throw new CoveyError(`That would leave text outside any cell. ${form}`);
  const drafts: Draft[] = [];
  for (let at = 0; at < pieces.length; at += 3) {
    const [number, type = "", body = ""] = pieces.slice(at, at + 3);
    const index = cells[Number(number) - 1] ? Number(number) - 1 : undefined;
    if (
      new RegExp(`^</?${tag}[ -]`, "m").test(body) ||
      (type !== cells[index ?? -1]?.cell_type && !/^(code|markdown|raw)$/.test(type))
    )
      throw new CoveyError(`That would leave a broken heading, or part of an output, in a cell. ${form}`);
    drafts.push({ index, type, source: body.replace(/\n$/, "") });
  }
  // A model may give a new cell the number that it will have. The old cell is then the one whose text is unchanged.
  return drafts.map((draft) => {
    const rivals = drafts.filter(({ index }) => index === draft.index);
    const owner = rivals.find(({ index = -1, source }) => cells[index]?.source === source) ?? rivals[0];
    return owner === draft ? draft : { ...draft, index: undefined };
  });
}

function rewritten(json: string, { cells, nbformat_minor = 0 }: Notebook, drafts: readonly Draft[]): string {
  const root = parseTree(json);
  const list = root && findNodeAtLocation(root, ["cells"]);
  if (!list) throw new CoveyError("The notebook's cells cannot be found in its JSON.");
  const [, newline = "", step = ""] = /^\s*\{[ \t]*(\r\n?|\n)([ \t]*)/.exec(json) ?? [];
  const margin = (depth: number): string => newline + step.repeat(depth);
  const written = (value: unknown, depth: number): string =>
    JSON.stringify(value, null, step).replaceAll("\n", margin(depth));
  const textOf = ({ offset, length }: Node): string => json.slice(offset, offset + length);

  const texts = drafts.map(({ index = -1, type, source }) => {
    const [cell, node] = [cells[index], list.children?.[index]];
    const lines = source.match(/[^\n]*\n|[^\n]+/g) ?? [];
    const old = node && findNodeAtLocation(node, ["source"]);
    if (node && cell?.cell_type === type && cell.source === source) return textOf(node);
    if (node && old && cell?.cell_type === type) {
      const [start, end] = [
        json.slice(node.offset, old.offset),
        json.slice(old.offset + old.length, node.offset + node.length),
      ];
      return start + written(old.type === "string" ? source : lines, 3) + end;
    }
    const id = cell?.id ?? (nbformat_minor >= 5 ? randomUUID().slice(0, 8) : undefined);
    const isCode = type === "code";
    return written(
      {
        cell_type: type,
        execution_count: isCode ? null : undefined,
        id,
        metadata: cell?.metadata ?? {},
        outputs: isCode ? [] : undefined,
        source: lines,
      },
      2,
    );
  });
  // What stands before each cell, and after the last.
  const edges = [
    list.offset,
    ...(list.children ?? []).flatMap(({ offset, length }) => [offset, offset + length]),
    list.offset + list.length,
  ];
  const gaps = edges.flatMap((edge, at) => (at % 2 === 0 ? json.slice(edge, edges[at + 1]) : []));
  const [opening, closing] = gaps.length > 1 ? [gaps.shift(), gaps.pop()] : [`[${margin(2)}`, `${margin(1)}]`];
  const joined = texts
    .map((text, at) => (at === 0 ? text : ((cells.length > 0 && gaps[at - 1]) || `,${margin(2)}`) + text))
    .join("");
  const body = texts.length > 0 ? opening + joined + closing : "[]";
  return json.slice(0, list.offset) + body + json.slice(list.offset + list.length);
}
