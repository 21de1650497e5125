// Gets a model as a GGUF file: from a file or folder, or by name from Hugging Face.
import { createHash } from "node:crypto";
import {
  createWriteStream,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
} from "node:fs";
import { basename, join, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { convert } from "./gguf.mjs";

/** Best first. All run on two cores. */
const MODELS = [
  "Qwen/Qwen3-1.7B",
  "Qwen/Qwen3-0.6B",
  "HuggingFaceTB/SmolLM2-360M-Instruct",
  "HuggingFaceTB/SmolLM2-135M-Instruct",
];
const HUB = process.env.HF_ENDPOINT ?? "https://huggingface.co";

/** `finish` makes the cached file from a converted one. */
export async function findModel(wanted, setup) {
  if (wanted && existsSync(wanted)) return fromDisk(resolve(wanted), setup);
  if (wanted && !/^\w[\w.-]*\/\w[\w.-]*$/.test(wanted)) {
    throw new Error(`${wanted} is neither a file, a folder, nor a name such as ${MODELS[0]}.`);
  }
  for (const name of wanted ? [wanted] : MODELS) {
    const file = join(setup.cache, `${name.replace("/", "--")}.gguf`);
    try {
      if (!existsSync(file)) await fromHub(name, file, setup);
      return { name, file };
    } catch (error) {
      setup.signal.throwIfAborted();
      console.error(`${name} cannot be had: ${error.cause?.message ?? error.message}`);
    }
  }
  throw new Error("No model could be had. Name a folder or a .gguf file with --model.");
}

function fromDisk(path, setup) {
  if (statSync(path).isFile()) return { name: basename(path, ".gguf"), file: path };
  const names = readdirSync(path).sort();
  const ready = names.find((name) => name.endsWith(".gguf"));
  if (ready) return fromDisk(join(path, ready), setup);
  const stamp = JSON.stringify([path, names.map((name) => statSync(join(path, name)).mtimeMs)]);
  const file = join(setup.cache, `${createHash("sha256").update(stamp).digest("hex").slice(0, 16)}.gguf`);
  if (!existsSync(file)) prepare(path, file, setup);
  return { name: basename(path), file };
}

async function fromHub(name, file, setup) {
  const folder = `${file}.source`;
  const get = async (part, { optional = false } = {}) => {
    const path = join(folder, basename(part));
    if (existsSync(path)) return path;
    const response = await fetch(`${HUB}/${name}/resolve/main/${part}`, { signal: setup.signal });
    if (!response.ok && optional) return undefined;
    if (!response.ok) throw new Error(`${HUB} answered ${response.status} for ${part}.`);
    if (part.endsWith(".safetensors")) console.error(`Downloading ${name}/${part}`);
    mkdirSync(folder, { recursive: true });
    await pipeline(response.body, createWriteStream(`${path}.part`));
    renameSync(`${path}.part`, path);
    return path;
  };
  for (const part of ["config.json", "tokenizer.json", "tokenizer_config.json"]) await get(part);
  await get("chat_template.jinja", { optional: true });
  const index = await get("model.safetensors.index.json", { optional: true });
  const weights = index ? Object.values(JSON.parse(readFileSync(index, "utf8")).weight_map) : ["model.safetensors"];
  for (const part of new Set(weights)) await get(part);
  prepare(folder, file, setup);
  rmSync(folder, { recursive: true });
}

function prepare(folder, file, { finish }) {
  const whole = `${file}.whole`;
  convert(folder, whole);
  finish(whole, file);
  rmSync(whole, { force: true });
}
