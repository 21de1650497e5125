// Finds the changes that pass a check together, in few runs of it.

export interface Trial<Step> {
  /** Merges the changes in order after `last`, or from the start, and gives those that merged. */
  merge(ids: readonly string[], last: Step | undefined): Promise<Step[]>;
  /** The check's output if it fails on the result of this step, or without one on the start. */
  failure(step: Step | undefined): Promise<string | undefined>;
}

export interface Found<Step> {
  passed: Step[];
  /** Each change that turned a passing result into a failing one, with that output. */
  failed: Map<string, string>;
  /** The output, if the check fails with the changes and without them. */
  failsAtStart?: string;
}

/**
 * Tests all together, and bisects a failure. What comes before the first bad change is kept, and what comes after it is
 * merged again without it. The result that is kept has always been tested as it is.
 */
export async function search<Step extends { id: string }>(
  ids: readonly string[],
  trial: Trial<Step>,
): Promise<Found<Step>> {
  const found: Found<Step> = { passed: [], failed: new Map() };
  let rest = ids;
  let wasFirst = false;
  for (;;) {
    const steps = await trial.merge(rest, found.passed.at(-1));
    let output = steps.length > 0 ? await trial.failure(steps.at(-1)) : undefined;
    if (output === undefined) return { ...found, passed: [...found.passed, ...steps] };
    const failsAtStart = found.failed.size === 0 ? await trial.failure(undefined) : undefined;
    if (failsAtStart !== undefined) return { ...found, failsAtStart };

    let [good, bad] = [-1, steps.length - 1];
    while (bad - good > 1) {
      // When bad changes come in a row, the next one is the best guess.
      const middle: number = wasFirst && good === -1 ? 0 : Math.floor((good + bad) / 2);
      const failure = await trial.failure(steps[middle]);
      if (failure === undefined) good = middle;
      else [bad, output] = [middle, failure];
    }
    const settled = steps.slice(0, bad + 1).map(({ id }) => id);
    found.passed.push(...steps.slice(0, bad));
    found.failed.set(settled[bad] ?? "", output);
    rest = rest.filter((id) => !settled.includes(id));
    wasFirst = bad === 0;
  }
}
