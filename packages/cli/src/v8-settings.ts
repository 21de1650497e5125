// V8's defaults suit code that computes. The command mostly waits, in a great many small functions, and in a fan-out
// holds many conversations. Only the command changes them: a program that embeds Covey keeps its own.

/** Each setting, with V8's default. An unknown one prints an error, so all but the first are set only where tested. */
const DEFAULTS = {
  "heap-growing-percent": 0,
  "semi-space-growth-factor": 2,
  "invocation-count-for-maglev": 400,
  "invocation-count-for-turbofan": 10_000,
  "parallel-scavenge": true,
};
type Settings = Partial<typeof DEFAULTS>;
const IS_TESTED = process.versions.v8.startsWith("13.");

const AT_WORK: Settings = {
  // On a large machine the heap would grow to four times what is in use.
  "heap-growing-percent": 50,
  // Optimising every warm function costs more than it saves. Hot ones, and long loops, are still optimised.
  "invocation-count-for-maglev": 10_000,
  "invocation-count-for-turbofan": 500_000,
  // In a young generation this small, threads mostly wait for each other.
  "parallel-scavenge": false,
};
const MB = 1024 * 1024;
const TIGHT = { below: Infinity, young: 16 * MB, growthPercent: 50 };
/** Room saves collecting, so a fan-out gets it. A heap larger than that, as a long batch has, is kept tight. */
const BY_OLD_SIZE = [
  { below: 32 * MB, young: 16 * MB, growthPercent: 200 },
  { below: 96 * MB, young: 32 * MB, growthPercent: 100 },
  TIGHT,
];
const START_UP = { ms: 1000, events: 256 };
const EVENTS_PER_LOOK = 64;
const MS_PER_LOOK = 100;

/** Undefined unless this is the command. */
let current: Settings | undefined;
let events = 0;

/** A changed setting makes V8 refuse Node's own compiled code, so changes wait until start-up is over. */
export function manageV8(): void {
  const chosen = `${process.execArgv.join(" ")} ${process.env.NODE_OPTIONS}`;
  if (/heap.growing|semi.space|invocation.count|scavenge/.test(chosen)) return;
  current = { ...DEFAULTS };
  // Some builds of Node have no such code to lose. What start-up makes lives long, so more room for the young is waste.
  if (!Reflect.get(process.config.variables, "node_use_node_code_cache"))
    set({ ...AT_WORK, "semi-space-growth-factor": 1 });
  const atStart = { ...current };
  setTimeout(watchHeap, START_UP.ms, 0).unref();
  // The code cache is saved next, and must fit the next start.
  process.on("exit", () => set(atStart));
}

export function countEvent(): void {
  if (current && ++events >= START_UP.events && events % EVENTS_PER_LOOK === 0) fitHeap(BY_OLD_SIZE);
}

/** Loading a large session gives no events. This stops once the heap is still, so that an idle process sleeps. */
function watchHeap(usedBefore: number): void {
  if (events >= START_UP.events) return;
  fitHeap([TIGHT]);
  const used = process.getBuiltinModule("node:v8").getHeapStatistics().used_heap_size;
  if (Math.abs(used - usedBefore) > MB / 4) setTimeout(watchHeap, MS_PER_LOOK, used).unref();
}

/** Once V8 runs, the young generation has no limit that can be set. So this stops its growth, and lets it regrow. */
function fitHeap(choices: typeof BY_OLD_SIZE): void {
  const spaces = process.getBuiltinModule("node:v8").getHeapSpaceStatistics();
  const sizeOf = (name: string): number => {
    const space = spaces.find(({ space_name }) => space_name === name);
    return space ? space.space_used_size + space.space_available_size : 0;
  };
  const limits = choices.find(({ below }) => sizeOf("old_space") < below);
  if (!limits) return;
  // It grows by doubling, and its pages have headers.
  const hasRoom = sizeOf("new_space") < 0.75 * limits.young;
  set({ ...AT_WORK, "heap-growing-percent": limits.growthPercent, "semi-space-growth-factor": hasRoom ? 2 : 1 });
}

function set(settings: Settings): void {
  for (const [name, value] of Object.entries(settings) as [keyof Settings, number | boolean][]) {
    if (!current || current[name] === value || !(IS_TESTED || name === "heap-growing-percent")) continue;
    Object.assign(current, { [name]: value });
    const flag = typeof value === "number" ? `--${name}=${value}` : `--${value ? "" : "no-"}${name}`;
    process.getBuiltinModule("node:v8").setFlagsFromString(flag);
  }
}
