// Converts a Llama, Qwen2 or Qwen3 model from safetensors to GGUF, the format that llama.cpp reads. The weights are not changed.
import {
  closeSync,
  existsSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  renameSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";

const ALIGNMENT = 32;
const TENSOR_TYPES = { F32: 0, F16: 1, BF16: 30 };
const TOKEN_TYPES = { normal: 1, control: 3, added: 4, unused: 5 };
const NAMES = {
  "model.embed_tokens": "token_embd",
  "model.norm": "output_norm",
  lm_head: "output",
  input_layernorm: "attn_norm",
  post_attention_layernorm: "ffn_norm",
  "self_attn.q_proj": "attn_q",
  "self_attn.k_proj": "attn_k",
  "self_attn.v_proj": "attn_v",
  "self_attn.o_proj": "attn_output",
  "self_attn.q_norm": "attn_q_norm",
  "self_attn.k_norm": "attn_k_norm",
  "mlp.gate_proj": "ffn_gate",
  "mlp.up_proj": "ffn_up",
  "mlp.down_proj": "ffn_down",
};
const ELSEWHERE = "Convert it with llama.cpp's convert_hf_to_gguf.py, and name the .gguf file.";

export function convert(folder, target) {
  const config = readJson(folder, "config.json");
  if (!["llama", "qwen2", "qwen3"].includes(config.model_type) || config.rope_scaling || config.quantization_config) {
    throw new Error(`Only plain Llama, Qwen2 and Qwen3 models can be converted here. ${ELSEWHERE}`);
  }
  const tensors = tensorsIn(folder);
  const metadata = Object.entries({ ...modelFacts(config), ...tokenizerFacts(folder, config) });
  const head = [Buffer.from("GGUF"), u32(3), u64(tensors.length), u64(metadata.length)];
  for (const [key, value] of metadata) head.push(string(key), value);
  let offset = 0;
  for (const { name, dtype, shape } of tensors) {
    // llama.cpp wants vectors in 32 bits.
    const type = shape.length === 1 ? "F32" : dtype;
    head.push(string(name), u32(shape.length), ...shape.toReversed().map(u64), u32(TENSOR_TYPES[type]), u64(offset));
    offset += aligned(shape.reduce((size, side) => size * side, type === "F32" ? 4 : 2));
  }

  const partial = `${target}.${process.pid}`;
  const out = openSync(partial, "w");
  const write = (bytes) => writeFileSync(out, Buffer.concat([bytes], aligned(bytes.length)));
  write(Buffer.concat(head));
  for (const tensor of tensors) write(dataOf(tensor, config));
  closeSync(out);
  renameSync(partial, target);
}

function tensorsIn(folder) {
  const files = readdirSync(folder).filter((name) => name.endsWith(".safetensors"));
  if (files.length === 0) throw new Error(`${folder} has no .safetensors file.`);
  return files.sort().flatMap((name) => {
    const file = join(folder, name);
    const length = Number(readRange(file, 0, 8).readBigUInt64LE());
    const { __metadata__, ...header } = JSON.parse(readRange(file, 8, length).toString());
    return Object.entries(header).map(([key, { dtype, shape, data_offsets }]) => {
      const [, layer, part, kind] = /^(?:model\.layers\.(\d+)\.)?(.*)\.(\w+)$/.exec(key) ?? [];
      if (!NAMES[part] || !(dtype in TENSOR_TYPES)) throw new Error(`${key} (${dtype}) is not known. ${ELSEWHERE}`);
      const [from, to] = data_offsets;
      const name = `${layer ? `blk.${layer}.` : ""}${NAMES[part]}.${kind}`;
      return { name, dtype, shape, file, start: 8 + length + from, size: to - from };
    });
  });
}

function dataOf({ name, dtype, shape, file, start, size }, config) {
  let data = readRange(file, start, size);
  const heads = { attn_q: config.num_attention_heads, attn_k: config.num_key_value_heads }[name.split(".")[2]];
  if (config.model_type === "llama" && heads) data = interleaved(data, shape[0], heads);
  if (shape.length > 1 || dtype === "F32") return data;
  const wide = Buffer.alloc(data.length * 2);
  for (let at = 0; at < data.length; at += 2) {
    if (dtype === "BF16") wide.writeUInt16LE(data.readUInt16LE(at), at * 2 + 2);
    else wide.writeFloatLE(fromHalf(data.readUInt16LE(at)), at * 2);
  }
  return wide;
}

/** Transformers rotates the two halves of a head against each other; llama.cpp's Llama rotates neighbours. */
function interleaved(data, rows, heads) {
  const [width, perHead] = [data.length / rows, rows / heads];
  const out = Buffer.alloc(data.length);
  for (let row = 0; row < rows; row++) {
    const inHead = row % perHead;
    const from = row - inHead + (inHead >> 1) + (inHead % 2) * (perHead / 2);
    data.copy(out, row * width, from * width, (from + 1) * width);
  }
  return out;
}

function fromHalf(bits) {
  const [exponent, fraction] = [(bits >> 10) & 31, (bits & 1023) / 1024];
  return (bits >> 15 ? -1 : 1) * (exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15));
}

function modelFacts(config) {
  const kind = config.model_type;
  const headSize = config.head_dim ?? config.hidden_size / config.num_attention_heads;
  return {
    "general.architecture": text(kind),
    [`${kind}.block_count`]: count(config.num_hidden_layers),
    [`${kind}.context_length`]: count(config.max_position_embeddings),
    [`${kind}.embedding_length`]: count(config.hidden_size),
    [`${kind}.feed_forward_length`]: count(config.intermediate_size),
    [`${kind}.attention.head_count`]: count(config.num_attention_heads),
    [`${kind}.attention.head_count_kv`]: count(config.num_key_value_heads),
    [`${kind}.attention.key_length`]: count(headSize),
    [`${kind}.attention.value_length`]: count(headSize),
    [`${kind}.attention.layer_norm_rms_epsilon`]: real(config.rms_norm_eps),
    [`${kind}.rope.dimension_count`]: count(headSize),
    [`${kind}.rope.freq_base`]: real(config.rope_theta ?? config.rope_parameters?.rope_theta ?? 10_000),
  };
}

function tokenizerFacts(folder, config) {
  const { model, added_tokens: added, pre_tokenizer } = readJson(folder, "tokenizer.json");
  const isSmolLm = pre_tokenizer?.pretokenizers?.some(({ type }) => type === "Digits");
  if (config.model_type === "llama" && !isSmolLm) throw new Error(`Its tokenizer is not known. ${ELSEWHERE}`);
  const tokens = Array.from({ length: config.vocab_size }, (_, id) => [`[PAD${id}]`, TOKEN_TYPES.unused]);
  for (const [token, id] of Object.entries(model.vocab)) tokens[id] = [token, TOKEN_TYPES.normal];
  for (const { id, content, special } of added) tokens[id] = [content, TOKEN_TYPES[special ? "control" : "added"]];
  const templateFile = join(folder, "chat_template.jinja");
  const template = existsSync(templateFile)
    ? readFileSync(templateFile, "utf8")
    : readJson(folder, "tokenizer_config.json").chat_template;
  if (typeof template !== "string") throw new Error(`${folder} has no chat template, so it is not an instruct model.`);
  return {
    "tokenizer.ggml.model": text("gpt2"),
    "tokenizer.ggml.pre": text(isSmolLm ? "smollm" : "qwen2"),
    "tokenizer.ggml.tokens": list(8, tokens, ([token]) => string(token)),
    "tokenizer.ggml.token_type": list(5, tokens, ([, type]) => u32(type)),
    "tokenizer.ggml.merges": list(8, model.merges, (merge) => string([merge].flat().join(" "))),
    "tokenizer.ggml.bos_token_id": count(config.bos_token_id),
    "tokenizer.ggml.eos_token_id": count([config.eos_token_id].flat()[0]),
    "tokenizer.ggml.add_bos_token": Buffer.concat([u32(7), Buffer.of(0)]),
    "tokenizer.chat_template": text(template),
  };
}

// A value in the header is the number of its type, then its bytes.
const count = (value) => Buffer.concat([u32(4), u32(value)]);
const real = (value) => Buffer.concat([u32(6), Buffer.from(Float32Array.of(value).buffer)]);
const text = (value) => Buffer.concat([u32(8), string(value)]);
const list = (type, items, bytesOf) => Buffer.concat([u32(9), u32(type), u64(items.length), ...items.map(bytesOf)]);
const u32 = (value) => Buffer.from(Uint32Array.of(value).buffer);
const u64 = (value) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const string = (value) => Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)]);
const aligned = (size) => Math.ceil(size / ALIGNMENT) * ALIGNMENT;

function readJson(folder, name) {
  if (!existsSync(join(folder, name))) throw new Error(`${folder} has no ${name}.`);
  return JSON.parse(readFileSync(join(folder, name), "utf8"));
}

function readRange(file, start, size) {
  const bytes = Buffer.alloc(size);
  const descriptor = openSync(file, "r");
  const read = readSync(descriptor, bytes, 0, size, start);
  closeSync(descriptor);
  if (read < size) throw new Error(`${file} is cut short. Delete it, and get it again.`);
  return bytes;
}
