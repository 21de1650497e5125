/** A folder with all that is below it, or, if `shallow`, only the files that lie directly in it. */
export interface Area {
  path: string;
  shallow: boolean;
}

/** What one child is to survey. */
export interface Part {
  name: string;
  areas: Area[];
}

const MAX_PARTS = 24;
const BRIEF =
  "Survey this part of the project: count its files and lines, find its largest file and its open to-dos, and say what it is for.";

/** With too many areas, neighbours share a child. */
export function divide(areas: readonly Area[]): Part[] {
  const size = Math.ceil(areas.length / MAX_PARTS);
  return Array.from({ length: Math.ceil(areas.length / size) }, (_, index) => {
    const group = areas.slice(index * size, (index + 1) * size);
    const names = group.map(nameOf);
    return { name: names.length > 1 ? `${names[0]} … ${names.at(-1)}` : names.join(), areas: group };
  });
}

function nameOf({ path, shallow }: Area): string {
  if (path === ".") return "(top-level files)";
  return shallow ? `${path}/*` : path;
}

export function briefFor({ areas }: Part): string {
  return `${BRIEF}\n${JSON.stringify(areas)}`;
}

export function areasIn(brief: string): Area[] {
  return JSON.parse(brief.slice(brief.lastIndexOf("\n") + 1));
}
