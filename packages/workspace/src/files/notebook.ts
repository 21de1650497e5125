// A Jupyter notebook as text: each cell's source under a line that names it.
import { stripVTControlCharacters } from "node:util";
import { decodeText } from "@covey/contracts";
import { z } from "zod";

/** Made on use, since few runs read a notebook. */
function notebookSchema() {
  const lines = z.union([z.string(), z.array(z.string()).transform((parts) => parts.join(""))]);
  const outputSchema = z.looseObject({
    text: lines.optional().catch(undefined),
    data: z.record(z.string(), lines.catch("")).optional().catch(undefined),
    ename: z.string().optional().catch(undefined),
    evalue: z.string().optional().catch(undefined),
    traceback: z.array(z.string()).optional().catch(undefined),
  });
  return z.looseObject({
    nbformat_minor: z.number().optional().catch(undefined),
    cells: z.array(
      z.looseObject({
        cell_type: z.string().regex(/^\w+$/),
        source: lines.transform((source) => source.replaceAll("\r\n", "\n")).default(""),
        outputs: z.array(outputSchema).catch([]),
      }),
    ),
  });
}

export type Notebook = z.infer<ReturnType<typeof notebookSchema>> & {
  /** The word in each cell's heading. It is one that starts no line of a source. */
  tag: string;
};
export type Cell = Notebook["cells"][number];

const MAX_OUTPUT_LENGTH = 3000;
const IMAGE_TYPES = ["image/png", "image/jpeg", "image/gif", "image/webp"];

export function isNotebookPath(path: string): boolean {
  return /\.ipynb$/i.test(path);
}

/** Undefined if it is not a notebook of format 4, as when a merge has left markers in it. */
export function parseNotebook(bytes: Uint8Array): Notebook | undefined {
  try {
    const notebook = notebookSchema().parse(JSON.parse(decodeText(bytes)));
    let tag = "cell";
    while (notebook.cells.some(({ source }) => new RegExp(`^</?${tag}[ -]`, "m").test(source))) tag += "_";
    return { ...notebook, tag };
  } catch {
    return undefined;
  }
}

export function headingOf({ tag }: Notebook, { cell_type }: Cell, index: number): string {
  return `<${tag} ${index + 1} ${cell_type}>`;
}

/** What Read shows, and each picture among the outputs with the number of the line that stands for it. */
export function showNotebook(notebook: Notebook): { text: string; images: { line: number; base64: string }[] } {
  const shown: string[] = [];
  const images: { line: number; base64: string }[] = [];
  const add = (text: string): void => {
    for (const line of withoutBase64(text).split("\n")) shown.push(line);
  };
  for (const [index, cell] of notebook.cells.entries()) {
    add(`${headingOf(notebook, cell, index)}\n${cell.source}`);
    if (cell.outputs.length === 0) continue;
    add(`<${notebook.tag}-output>`);
    let room = MAX_OUTPUT_LENGTH * 2;
    for (const output of cell.outputs) {
      const base64 = IMAGE_TYPES.map((type) => output.data?.[type]).find(Boolean);
      const text = base64 ? "[A picture]" : outputText(output);
      if (room > 0 || base64 || output.ename)
        add(room > text.length || output.ename ? text : `${text}\n[More is left out.]`);
      if (base64) images.push({ line: shown.length, base64 });
      room -= text.length;
    }
    add(`</${notebook.tag}-output>`);
  }
  return { text: shown.join("\n"), images };
}

function outputText({ text, data = {}, ename, evalue, traceback = [] }: Cell["outputs"][number]): string {
  const failure = ename && [...traceback, `${ename}: ${evalue ?? ""}`].join("\n");
  const whole = failure ?? text ?? data["text/markdown"] ?? data["text/plain"] ?? `[${Object.keys(data).join(", ")}]`;
  // A progress bar draws its line again and again.
  const plain = stripVTControlCharacters(whole)
    .split(/\r?\n/)
    .map((line) => line.split("\r").findLast(Boolean) ?? "")
    .join("\n")
    .trimEnd();
  if (plain.length <= MAX_OUTPUT_LENGTH) return plain;
  const half = MAX_OUTPUT_LENGTH / 2;
  return `${plain.slice(0, half)}\n[${plain.length - 2 * half} characters are left out.]\n${plain.slice(-half)}`.toWellFormed();
}

function withoutBase64(text: string): string {
  return text.replace(/;base64,[A-Za-z0-9+/=]{200,}/g, ";base64,[left out]");
}
