// A third of the work of a checkout is to decompress its files. Where many worktrees wait for one commit, that is done once,
// into a pack with no compression, which goes when the last of them is made.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { type Checkout, isPartialClone, storingIn } from "./checkout.js";
import { isLarge, type Spare, type Spares } from "./spares.js";

/** The pack costs what about five checkouts save by it, and the first few do not wait for it. */
const MIN_WAITING = 10;
const PACK = ["-c", "core.fsync=none", "pack-objects", "-q", "--revs", "--compression=0", "--window=0"];

interface Demand {
  waiting: number;
  packing?: Promise<Spare>;
  objects?: string;
}

export class PlainPacks {
  readonly #spares: Spares;
  readonly #demands = new Map<string, Demand>();

  constructor(spares: Spares) {
    this.#spares = spares;
  }

  /** `make` waits its turn, and then makes a worktree of `commit`. */
  async expecting<T>(checkout: Checkout, commit: string, make: () => Promise<T>): Promise<T> {
    const key = keyOf(checkout, commit);
    const demand = this.#demands.get(key) ?? { waiting: 0 };
    this.#demands.set(key, demand);
    demand.waiting++;
    try {
      return await make();
    } finally {
      if (--demand.waiting === 0) {
        this.#demands.delete(key);
        demand.packing?.then((spare) => this.#spares.discard(spare));
      }
    }
  }

  waitingFor(checkout: Checkout, commit: string): number {
    return this.#demands.get(keyOf(checkout, commit))?.waiting ?? 0;
  }

  /** Gives `read` the same checkout, whose git gets the files of `commit` from the pack if that is ready. */
  reading<T>(checkout: Checkout, commit: string, read: (from: Checkout) => Promise<T>): Promise<T> {
    const demand = this.#demands.get(keyOf(checkout, commit));
    if (demand && demand.waiting >= MIN_WAITING && isWorthPacking(checkout))
      demand.packing ??= this.#pack(checkout, commit, demand);
    const objects = demand?.objects;
    // The pack must outlast a reader that nobody has announced, such as a landing's check.
    return objects ? this.expecting(checkout, commit, () => read(storingIn(objects, checkout))) : read(checkout);
  }

  #pack(checkout: Checkout, commit: string, demand: Demand): Promise<Spare> {
    const spare = this.#spares.open({ pool: "", key: "pack", commit });
    mkdirSync(join(spare.root, "pack"), { recursive: true });
    // It has the commit too, since git looks first in the pack where it last found anything.
    const git = storingIn(spare.root, checkout).git.with({ input: `--shallow ${commit}\n${commit}\n` });
    return git.run(...PACK, "--no-reuse-object", join(spare.root, "pack/pack")).then(
      () => {
        demand.objects = spare.root;
        return spare;
      },
      () => spare,
    );
  }
}

function keyOf({ repository }: Checkout, commit: string): string {
  return `${repository} ${commit}`;
}

/** What a partial clone fetches on the way must stay in its repository. */
function isWorthPacking(checkout: Checkout): boolean {
  return isLarge(join(checkout.gitFolder, "index")) && !isPartialClone(checkout);
}
