const AFTER_MS = 1000;

/**
 * On a large machine V8 lets the heap grow to four times what is in use before it collects, which a wide fan-out pays for
 * in peak memory. A changed flag makes V8 refuse its cached code, so this waits until start-up is over.
 */
export function limitHeapGrowth(): void {
  const isChosen = /heap[-_]growing/.test(process.execArgv.join(" "));
  if (isChosen) return;
  setTimeout(
    () => process.getBuiltinModule("node:v8").setFlagsFromString("--heap-growing-percent=50"),
    AFTER_MS,
  ).unref();
}
