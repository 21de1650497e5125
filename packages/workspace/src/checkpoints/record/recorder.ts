// Records what the calls of one session change. Paths are looked at before and after each call, and what differs
// between two looks belongs to the calls that were open. With none open, it is the person's.
import { randomUUID } from "node:crypto";
import { type BigIntStats, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Configuration, type Host, messageOf } from "@covey/contracts";
import { checkpointsFolder, diagnose, isWithin, outermost } from "@covey/internal";
import { machineName } from "@covey/internal/temporary";
import type { Environment } from "../../environment.js";
import { realPath } from "../../files/real-path.js";
import { ancestorsOf, fullName, nameOf, pathOf, storedName } from "../names.js";
import { LIVE } from "../store/layout.js";
import { appendRecords, type Change, type Origin, readRecords } from "../store/log.js";
import { limitsOf } from "../store/quota.js";
import { Baseline, type Expectation } from "./baseline.js";
import { DeathMark } from "./death-mark.js";
import { Scanner } from "./scanner.js";
import { readable } from "./tree.js";
import { type Attribution, attribute, type Writer } from "./writers.js";

/** The times that a file system gives are up to a tick behind. */
const FILE_CLOCK_LAG_MS = 10;

/** The recorders of this process. Sessions that share a folder must not take each other's changes for their own. */
const OPEN = new Set<Recorder>();

/** Tells every recorder of a write that is on record elsewhere. Gives what to call when it is done. */
export function announce(names: readonly string[], except?: Recorder): () => void {
  const ends = [...OPEN].flatMap((recorder) => (recorder === except ? [] : (recorder.expect(names) ?? [])));
  return () => {
    for (const end of ends) end();
  };
}

export class Recorder {
  readonly writers = new Set<Writer>();
  readonly #host: Host;
  readonly #folder: string;
  readonly #project: string;
  readonly #baseline: Baseline;
  readonly #scanner: Scanner;
  readonly #deathMark: DeathMark;
  #watched: { configuration: Configuration; roots: string[] } | undefined;
  readonly #numbers = new WeakMap<Writer, number>();
  #calls = 0;
  #unsaved: Change[] = [];
  #saving: Promise<void> = Promise.resolve();
  #latestScan: Promise<void> = Promise.resolve();
  #nextScan: Promise<void> | undefined;
  /** When the last whole scan began, and when a command of this session last ended. */
  #scannedAt = 0;
  #commandEndedAt = 0;
  /** While a killed process's calls are being finished: when it died, if that is known. */
  #recovery: { diedAt: bigint } | undefined;
  /** Why a scan failed. None follows, since it would take the files that this one missed for new. */
  #fault: string | undefined;
  #hasWarned = false;
  #isClosed = false;

  constructor(host: Host, env: Environment) {
    const { paths, settings } = host.configuration;
    this.#host = host;
    this.#folder = checkpointsFolder(paths.coveyHome, host.sessionId);
    this.#project = nameOf(paths.projectRoot);
    mkdirSync(join(this.#folder, LIVE.folder), { recursive: true, mode: 0o700 });
    writeFileSync(join(this.#folder, LIVE.owner), `${machineName()}-${process.pid}`);
    this.#baseline = new Baseline(this.#folder, env, limitsOf(settings), () => this.#workBegan());
    const user = { home: paths.userHome, config: env.XDG_CONFIG_HOME || join(paths.userHome, ".config") };
    const around = { env, files: host.ports.files, user, skipped: nameOf(paths.coveyHome) };
    this.#scanner = new Scanner(this.#baseline, join(this.#folder, LIVE.folder), around, this.#check);
    this.#deathMark = new DeathMark(join(this.#folder, LIVE.died));
    OPEN.add(this);
  }

  /** The folders in which commands are watched. */
  get roots(): string[] {
    const { configuration } = this.#host;
    if (this.#watched?.configuration !== configuration) {
      const { projectRoot, cwd, userHome } = configuration.paths;
      // A repository of the home folder's settings is no project.
      const own = isWithin(userHome, projectRoot) ? cwd : projectRoot;
      const folders = [own, ...configuration.settings.permissions.additionalDirectories].map(realPath);
      this.#watched = { configuration, roots: outermost(folders).map(nameOf) };
    }
    return this.#watched.roots;
  }

  /** Records what the calls of a killed process changed, and closes. */
  async recover(): Promise<void> {
    const { writers, trees } = this.#baseline.load();
    for (const writer of writers) this.writers.add(writer);
    this.#recovery = { diedAt: readable(nameOf(join(this.#folder, LIVE.died)))?.ctimeNs ?? 0n };
    for (const { named = [] } of writers.filter(({ isExact }) => isExact)) this.look(named, { isNew: true });
    if (this.#hasCommands()) await this.#scanner.scan(trees, true).catch((error) => this.#gap(cannotSee(error)));
    this.writers.clear();
    await this.close();
  }

  /** Resolves when the call may begin. Nothing here rejects, since a call must not fail for its checkpoint. */
  async open(writer: Writer): Promise<void> {
    const { isExact, named = [] } = writer;
    // A file that is new here may be the work of a command that still runs.
    const isUnknown = (name: string): boolean => !this.#baseline.has(name) && Boolean(readable(name));
    if (!isExact || (this.#hasCommands() && named.some(isUnknown))) await this.#scan();
    // A command that names an ignored file may destroy it.
    const isWatched = (name: string): boolean =>
      !name.includes("/.git/") && this.roots.some((root) => isWithin(name, root));
    const wanted = isExact ? named : named.filter((name) => isWatched(name) && readable(name)?.isFile());
    this.look(wanted, { isWanted: true });
    this.writers.add(writer);
    if (!isExact) this.#deathMark.arm();
    if (this.#fault) this.#gap(this.#fault, [writer]);
    await this.save(writer);
  }

  async end(writer: Writer): Promise<void> {
    if (writer.isExact) this.look(writer.named ?? [], { isNew: true });
    else {
      await this.#scan();
      if (this.#fault) this.look(writer.named?.filter((name) => this.#baseline.hasFile(name)) ?? [], {});
      this.#commandEndedAt = performance.now();
    }
    this.writers.delete(writer);
    if (!this.#hasCommands()) this.#deathMark.disarmSoon();
    await this.save(writer);
  }

  /** Looks at these files, and at the folders above them. */
  look(names: readonly string[], expectation: Expectation): void {
    if (this.#isClosed) return;
    try {
      for (const name of new Set(names.flatMap((each) => [...ancestorsOf(each), each]))) {
        const stats = readable(name);
        if (stats !== null) this.#check(name, stats, expectation);
      }
    } catch (error) {
      this.#warn(error);
    }
  }

  /** For a write that is on record elsewhere. Undefined if no command is open that it could be put down to. */
  expect(named: readonly string[]): (() => void) | undefined {
    const watched = named.filter((name) => this.roots.some((root) => isWithin(name, root)));
    if (!this.#hasCommands() || watched.length === 0) return undefined;
    const writer = { isExact: true, named: watched };
    this.look(watched, {});
    this.writers.add(writer);
    return () => void this.end(writer);
  }

  /** Brings the record up to date with the commands that still run. */
  async catchUp(): Promise<void> {
    if (this.#hasCommands()) await this.#scan();
    await this.save();
  }

  /** Stores what has been found, and how this call now stands. */
  save(writer?: Writer): Promise<void> {
    if (writer) {
      const number = this.#numbers.get(writer) ?? ++this.#calls;
      this.#numbers.set(writer, number);
      this.#baseline.note(["writer", number, this.writers.has(writer) ? writer : null]);
    }
    const [changes, saveState] = [this.#unsaved, this.#baseline.snapshot()];
    this.#unsaved = [];
    const write = async (): Promise<void> => {
      if (this.#isClosed) return;
      await this.#baseline.fetchOwed();
      if (changes.length > 0) appendRecords(this.#folder, changes);
      saveState();
    };
    this.#saving = this.#saving.then(write).catch((error) => this.#warn(error));
    return this.#saving;
  }

  async close(): Promise<void> {
    await this.catchUp();
    await this.#latestScan;
    await this.save();
    this.#isClosed = true;
    OPEN.delete(this);
    this.#deathMark.disarm();
    this.#baseline.close();
    // The state goes first: without its copies it would be misread.
    for (const name of [LIVE.state, LIVE.folder]) rmSync(join(this.#folder, name), { recursive: true, force: true });
  }

  readonly #check = (name: string, stats: BigIntStats | undefined, expectation: Expectation): void => {
    // What a file tool names was looked at when its call began, so if it is not known it was not there.
    const isNew = expectation.isNew || (this.writers.size > 0 && this.#isBeingWritten(name));
    const difference = this.#baseline.check(name, stats, { ...expectation, isNew });
    if (!difference) return;
    const isFolder = [difference.before, difference.after].some((version) => version?.kind === "folder");
    const attribution = attribute(this.writers, name, isFolder);
    if (!attribution) {
      this.#baseline.pass(difference, expectation.isWanted);
      return;
    }
    const began = Math.min(this.#workBegan(), ...attribution.by.map(({ askedAt }) => askedAt));
    const since = Date.now() - (this.#host.ports.clock.now() - began) - FILE_CLOCK_LAG_MS;
    this.#baseline.quota.renew(this.#workBegan());
    const step = this.#baseline.keep(difference, this.#isBeingWritten(name) ? 0 : since);
    if (this.#isInDoubt(name)) attribution.unsure = true;
    this.#changeFor(attribution).steps.push({ ...step, name: storedName(name, this.#project) });
  };

  #isBeingWritten(name: string): boolean {
    return [...this.writers].some(({ isExact, named }) => isExact && named?.some((each) => isWithin(each, name)));
  }

  /** Whether the change may be from after a kill, or from a command of another session. */
  #isInDoubt(name: string): boolean {
    if (this.#recovery) {
      let place = name;
      while (place !== "/" && !readable(place)) place = dirname(place);
      return (readable(place)?.ctimeNs ?? 0n) >= this.#recovery.diedAt;
    }
    if (OPEN.size === 1 || this.#isBeingWritten(name)) return false;
    return [...OPEN].some((other) => other !== this && other.#mayHaveChanged(name, this.#scannedAt));
  }

  #mayHaveChanged(name: string, since: number): boolean {
    if (!this.roots.some((root) => isWithin(name, root))) return false;
    const attribution = attribute(this.writers, name, false);
    return this.#commandEndedAt > since || (attribution !== undefined && !attribution.unsure);
  }

  #changeFor({ by, unsure }: Attribution): Change {
    const last = this.#unsaved.at(-1);
    const isSameBy = last?.by.length === by.length && last.by.every((origin, index) => origin === by[index]);
    if (last && isSameBy && last.unsure === unsure && !last.gap) return last;
    const change: Change = {
      type: "change",
      id: randomUUID(),
      at: this.#host.ports.clock.now(),
      by,
      unsure,
      steps: [],
    };
    this.#unsaved.push(change);
    return change;
  }

  #gap(gap: string, writers: Iterable<Writer> = this.writers): void {
    const by: Origin[] = [...writers].flatMap(({ origin, isExact }) => (isExact ? [] : (origin ?? [])));
    for (const origin of by) this.#changeFor({ by: [origin] }).gap = gap;
  }

  /** A scan that begins after this call. All who ask while one is under way share the next. */
  #scan(): Promise<void> {
    this.#nextScan ??= this.#latestScan.then(async () => {
      this.#nextScan = undefined;
      if (this.#isClosed || this.#fault) return;
      const began = performance.now();
      try {
        for (const gap of await this.#scanner.scan(this.roots)) this.#gap(gap);
        if (this.#scannedAt === 0) this.#watchEarlier();
        this.#scannedAt = began;
      } catch (error) {
        this.#fault = cannotSee(error);
        this.#gap(this.#fault);
        this.#warn(error);
      }
    });
    this.#latestScan = this.#nextScan;
    return this.#nextScan;
  }

  /** The ignored files that this session changed before it was resumed. */
  #watchEarlier(): void {
    const steps = readRecords(this.#folder).records.flatMap((record) => (record.type === "change" ? record.steps : []));
    const names = new Set(
      steps.flatMap(({ name, after }) => (after?.kind === "file" ? fullName(name, this.#project) : [])),
    );
    this.look(
      [...names].filter((name) => !this.#baseline.has(name)),
      { isWanted: true },
    );
  }

  #hasCommands(): boolean {
    return [...this.writers].some(({ isExact }) => !isExact);
  }

  #workBegan(): number {
    return this.#host.root.state.runningSince ?? this.#host.ports.clock.now();
  }

  #warn(error: unknown): void {
    const message = `Some changes have no checkpoint, and cannot be undone: ${messageOf(error)}`;
    if (!this.#hasWarned) diagnose(this.#host, "warning", pathOf(this.#project), message);
    this.#hasWarned = true;
  }
}

function cannotSee(error: unknown): string {
  return `What commands changed could not be recorded: ${messageOf(error)}`;
}
