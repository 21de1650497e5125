import { closeSync, mkdirSync, openSync, writeSync } from "node:fs";
import { dirname } from "node:path";
import { StringDecoder } from "node:string_decoder";
import { type Files, messageOf, type ShellResult } from "@covey/contracts";
import { isLocalDisk } from "../files/files.js";
import type { Sink } from "./stream-filters.js";

const MAX_FILE_BYTES = 64 * 1024 * 1024;
const FILE_CUT_NOTICE = "\n[The output goes on, but this file is at its size limit.]\n";

/** Keeps the start of a stream. */
export class KeptOutput implements Sink {
  totalBytes = 0;
  protected readonly limit: number;
  protected readonly chunks: Buffer[] = [];

  constructor(limit: number) {
    this.limit = limit;
  }

  get truncated(): boolean {
    return this.totalBytes > this.limit;
  }

  write(chunk: Buffer): void {
    const room = this.limit - this.totalBytes;
    if (room > 0 && chunk.length > 0) this.chunks.push(chunk.subarray(0, room));
    this.totalBytes += chunk.length;
  }

  end(): void {}

  text(): string {
    return this.truncated ? wholeCharacters(Buffer.concat(this.chunks)) : Buffer.concat(this.chunks).toString();
  }
}

/** Keeps the start and the end of a stream, and saves the whole to a file. */
export class SavedOutput extends KeptOutput {
  readonly #file: OutputFile;
  readonly #live: boolean;
  readonly #tailLimit: number;
  #tail: Buffer = Buffer.alloc(0);

  constructor(limit: number, { path, live = false }: { path: string; live?: boolean }, files: Files | undefined) {
    super(limit);
    this.#file = files && !isLocalDisk(files) ? new PortFile(files, path) : new DiskFile(path);
    this.#live = live;
    this.#tailLimit = Math.floor(limit / 2);
    if (live) this.#file.write(this.#tail);
  }

  override write(chunk: Buffer): void {
    const saving = this.#live || this.truncated;
    const overflows = this.totalBytes + chunk.length > this.limit;
    if (!saving && overflows) this.#file.write(Buffer.concat(this.chunks));
    if (saving || overflows) this.#file.write(chunk);
    const recent = chunk.length >= this.#tailLimit ? chunk : Buffer.concat([this.#tail, chunk]);
    this.#tail = recent.subarray(Math.max(0, recent.length - this.#tailLimit));
    super.write(chunk);
  }

  override end(): void {
    this.#file.close();
  }

  /** Resolves when all that was written has reached the file. */
  async saved(): Promise<void> {
    await this.#file.pending;
  }

  /** Once truncated, the start shares the limit with the tail. */
  override text(): string {
    if (!this.truncated) return super.text();
    return wholeCharacters(Buffer.concat(this.chunks).subarray(0, this.limit - this.#tailLimit));
  }

  overflow(): ShellResult["overflow"] {
    if (!this.truncated) return undefined;
    const tail = this.#tail.toString().replace(/^\uFFFD{1,3}/, "");
    return { tail, totalBytes: this.totalBytes, savedBytes: this.#file.bytes, saveError: this.#file.error };
  }
}

function wholeCharacters(bytes: Buffer): string {
  return new StringDecoder().write(bytes);
}

/** A file that stops growing at its limit, or at a fault such as a full disk, without disturbing the command. */
interface OutputFile {
  readonly bytes: number;
  readonly error: string | undefined;
  /** The writes that are still under way. */
  readonly pending?: Promise<void>;
  write(chunk: Buffer): void;
  close(): void;
}

/** Writes block, which slows a command that floods its output. */
class DiskFile implements OutputFile {
  bytes = 0;
  error: string | undefined;
  readonly #path: string;
  #descriptor: number | undefined;
  #closed = false;

  constructor(path: string) {
    this.#path = path;
  }

  write(chunk: Buffer): void {
    if (this.#closed) return;
    try {
      this.#descriptor ??= this.#open();
      const length = Math.min(chunk.length, MAX_FILE_BYTES - this.bytes);
      for (let done = 0; done < length; ) {
        const written = writeSync(this.#descriptor, chunk, done, length - done);
        done += written;
        this.bytes += written;
      }
      if (length === chunk.length) return;
      writeSync(this.#descriptor, FILE_CUT_NOTICE);
    } catch (error) {
      this.error = messageOf(error);
    }
    this.close();
  }

  close(): void {
    if (!this.#closed && this.#descriptor !== undefined) closeSync(this.#descriptor);
    this.#closed = true;
  }

  #open(): number {
    mkdirSync(dirname(this.#path), { recursive: true });
    return openSync(this.#path, "w", 0o600);
  }
}

/** For a files port that an app has replaced: Read and TaskOutput will look for the file there. */
class PortFile implements OutputFile {
  bytes = 0;
  error: string | undefined;
  pending: Promise<void> | undefined;
  readonly #files: Files;
  readonly #path: string;
  readonly #decoder = new StringDecoder();
  /** What has come since the last append began. */
  #waiting: Buffer[] = [];
  #taken = 0;

  constructor(files: Files, path: string) {
    this.#files = files;
    this.#path = path;
  }

  write(chunk: Buffer): void {
    if (this.#taken > MAX_FILE_BYTES) return;
    const first = this.#waiting.push(chunk.subarray(0, MAX_FILE_BYTES - this.#taken)) === 1;
    this.#taken += chunk.length;
    if (!first) return;
    this.#queue(async () => {
      const data = Buffer.concat(this.#waiting.splice(0));
      await this.#files.append(this.#path, this.#decoder.write(data));
      this.bytes += data.length;
    });
  }

  close(): void {
    if (!this.pending) return;
    this.#queue(() =>
      this.#files.append(this.#path, this.#taken > MAX_FILE_BYTES ? FILE_CUT_NOTICE : this.#decoder.end()),
    );
  }

  #queue(append: () => Promise<void>): void {
    this.pending = (this.pending ?? this.#files.write(this.#path, ""))
      .then(() => (this.error === undefined ? append() : undefined))
      .catch((error) => {
        this.error = messageOf(error);
      });
  }
}
