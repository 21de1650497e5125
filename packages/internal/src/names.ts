/** Lower case, without spaces, `-` and `_`: the form in which spellings of a name are compared. */
export function looseName(name: string): string {
  // Most names are plain, and Unicode's tables take time to load.
  if (/^[\w :-]*$/.test(name)) return name.toLowerCase().replace(/[ _-]/g, "");
  return name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_\-\p{Cf}]/gu, "");
}

/** Whether at most `typos` added, lost, changed or swapped letters part two words. */
export function withinTypos(a: string, b: string, typos: number): boolean {
  if (a === b) return true;
  if (typos === 0 || Math.abs(a.length - b.length) > typos) return false;
  let same = 0;
  while (a[same] === b[same]) same++;
  const skipping = (inA: number, inB: number): boolean =>
    withinTypos(a.slice(same + inA), b.slice(same + inB), typos - 1);
  const swapped = a[same] === b[same + 1] && a[same + 1] === b[same];
  return skipping(1, 1) || skipping(1, 0) || skipping(0, 1) || (swapped && skipping(2, 2));
}

/** The profile that a child has unless another is named. */
export const GENERAL_PURPOSE = "general-purpose";

/** Names that mean the parent's model, unless an alias maps them. */
export const INHERITING = /^(inherit|main|default|sonnet|opus|haiku|fable)(\[\w+\])?$/i;
