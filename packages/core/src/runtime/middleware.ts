import { type Middleware, PHASES } from "@covey/contracts";

type Around<Input, Output> = (input: Input, next: (input: Input) => Promise<Output>) => Promise<Output>;

/** Wraps `innermost` in the layers, the first of them outermost. */
export function compose<Input, Output>(
  layers: readonly (Around<Input, Output> | undefined)[],
  innermost: (input: Input) => Promise<Output>,
): (input: Input) => Promise<Output> {
  return layers.reduceRight<typeof innermost>(
    (next, layer) => (layer ? (input) => layer(input, next) : next),
    innermost,
  );
}

/** Orders middleware by phase, outermost first. One that names no phase stays outside all that is listed after it. */
export function inPhases(listed: readonly Middleware[]): Middleware[] {
  let earliestAfter: number = PHASES.length;
  const ranked = listed.toReversed().map((middleware) => {
    const rank = middleware.phase ? PHASES.indexOf(middleware.phase) : earliestAfter;
    earliestAfter = Math.min(earliestAfter, rank);
    return { middleware, rank };
  });
  return ranked
    .reverse()
    .sort((a, b) => a.rank - b.rank)
    .map(({ middleware }) => middleware);
}
