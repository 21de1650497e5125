// Turns the indentation that a model wrote into the file's own.

const USUAL_STEP = 4;

export function indentOf(line: string): string {
  return /^[ \t]*/.exec(line)?.[0] ?? "";
}

/**
 * `pairs` are the matched lines as given and as the file has them, and `lines` the new ones. The function gives
 * undefined where the pairs do not tell: the model has the nesting wrong, or the line would start left of the margin.
 */
export function reindenter(
  pairs: readonly { given: string; actual: string }[],
  lines: readonly string[],
  file: string,
): (indent: string) => string | undefined {
  const known = pairs
    .filter(({ given }) => given.trim() !== "")
    .map(({ given, actual }) => ({ given: indentOf(given), actual: indentOf(actual) }));
  if (known.every(({ given, actual }) => given === actual)) return (indent) => indent;

  const near = known.find(({ actual }) => actual !== "")?.actual ?? /^[ \t]+(?=[^\s*])/m.exec(file)?.[0];
  const usesTabs = near?.startsWith("\t") ?? false;
  const written = [pairs.map(({ given }) => given), lines];
  const fileStep = stepIn([pairs.map(({ actual }) => actual)], 2) ?? stepIn([file.split("\n", 2000)]);
  const givenStep = stepIn(written) ?? (usesTabs ? stepForTabs(known) : fileStep) ?? USUAL_STEP;
  const actualStep = usesTabs ? givenStep : (fileStep ?? givenStep);
  const depths = known
    .map((pair) => ({ ...pair, from: depthOf(pair.given, givenStep), to: depthOf(pair.actual, actualStep) }))
    .sort((a, b) => a.from - b.from);
  const isSameNesting = depths.every(({ from, to }, at) => {
    const previous = depths[at - 1] ?? { from, to };
    return Math.sign(from - previous.from) === Math.sign(to - previous.to);
  });

  return (indent) => {
    const depth = depthOf(indent, givenStep);
    const anchor = depths.findLast(({ from }) => from <= depth) ?? depths[0];
    if (!anchor || !isSameNesting) return undefined;
    if (anchor.from === depth) return anchor.actual;
    const wanted = anchor.to + depth - anchor.from;
    if (wanted < 0) return undefined;
    const tabs = usesTabs ? Math.floor(wanted) : 0;
    return "\t".repeat(tabs) + " ".repeat(Math.round((wanted - tabs) * actualStep));
  };
}

function depthOf(indent: string, step: number): number {
  const spaces = indent.replaceAll("\t", "").length;
  return indent.length - spaces + spaces / step;
}

/** The commonest number of spaces by which one line differs from the next, if that is seen `least` times. */
function stepIn(texts: readonly (readonly string[])[], least = 1): number | undefined {
  const steps = texts.flatMap((lines) => {
    const widths = lines.flatMap((line) => (/^ *\S/.test(line) ? indentOf(line).length : []));
    return widths.slice(1).map((width, at) => Math.abs(width - (widths[at] ?? 0)));
  });
  const counted = [2, 4, 3, 8].map((step) => ({ step, times: steps.filter((each) => each === step).length }));
  return counted.sort((a, b) => b.times - a.times).find(({ times }) => times >= least)?.step;
}

/** How many spaces the model wrote for each of the file's tabs. */
function stepForTabs(known: readonly { given: string; actual: string }[]): number | undefined {
  return known.map(({ given, actual }) => given.length / actual.length).find((step) => [2, 4, 8].includes(step));
}
