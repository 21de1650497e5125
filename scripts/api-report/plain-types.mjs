// The compiler declares a zod schema as a nest of generics, and drops its comments. This writes the type that it stands for.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { commentOf, keyOf, statementsOf, walk } from "./syntax.mjs";

const PRIMITIVES = { String: "string", URL: "string", Number: "number", Int: "number", Boolean: "boolean" };

/** The zod class that a type names, without its prefix: `Object` for `z.ZodObject<…>`. */
export function zodKind(node) {
  return node?.type === "TSTypeReference" ? /^Zod(\w+)$/.exec(node.typeName.right?.name ?? "")?.[1] : undefined;
}

export function argumentsOf(node) {
  return (node.typeArguments ?? node.typeParameters)?.params ?? [];
}

export class PlainTypes {
  #text;
  #shapes;
  /** The names of types, by the declaration of their schemas. */
  #names = new Map();

  constructor(text, sourceFolder) {
    this.#text = text;
    this.#shapes = commentedShapes(sourceFolder);
  }

  name(schema, name) {
    const key = this.#key(schema);
    if (!this.#names.has(key) && /^(Object|\w*Union)$/.test(zodKind(schema))) this.#names.set(key, name);
  }

  /** With `isInput`, a field that has a default may be left out. */
  write(schema, { own, isInput = false } = {}) {
    const write = (node) => {
      const named = this.#names.get(this.#key(node));
      if (named && !(named === own && node === schema)) return named;
      const kind = zodKind(node);
      const [first, second] = argumentsOf(node);
      if (PRIMITIVES[kind]) return PRIMITIVES[kind];
      if (kind === "Unknown" || kind === "Null") return kind.toLowerCase();
      if (kind === "Optional" || kind === "Default" || kind === "Readonly") return write(first);
      if (kind === "Nullable") return `${write(first)} | null`;
      if (kind === "Pipe") return write(isInput ? first : second);
      if (kind === "Array")
        return write(first)
          .replace(/^\w+$/, "$&[]")
          .replace(/^(?!\w+\[\]$).*/s, "Array<$&>");
      if (kind === "Record") return `Record<${write(first)}, ${write(second)}>`;
      if (kind === "Enum" && first.members) return first.members.map((each) => this.#source(typeOf(each))).join(" | ");
      if (kind === "Object" && first.members) return this.#object(first, write, isInput);
      if (kind?.endsWith("Union")) return this.#union((first.typeAnnotation ?? first).elementTypes, write);
      if (["Literal", "Type", "Custom", "Transform"].includes(kind)) return first ? this.#source(first) : "unknown";
      return `z.infer<${this.#source(node)}>`;
    };
    return write(schema);
  }

  #object(shape, write, isInput) {
    const lines = shape.members.flatMap((member) => {
      const kind = zodKind(typeOf(member));
      const mark = kind === "Optional" || (isInput && kind === "Default") ? "?" : "";
      const comment = this.#comment(shape, keyOf(member));
      return [...asComment(comment), `${this.#source(member.key)}${mark}: ${write(typeOf(member))};`];
    });
    const isShort = lines.join(" ").length < 90 && !/\n|\/\*\*/.test(lines.join(""));
    return isShort ? `{ ${lines.join(" ").slice(0, -1)} }` : `{\n${indent(lines.join("\n"))}\n}`;
  }

  #union(options, write) {
    if (!options.some((option) => zodKind(option) === "Object")) return options.map(write).join(" | ");
    const lines = options.flatMap((option) => [
      ...asComment(zodKind(option) === "Object" && this.#comment(argumentsOf(option)[0], "")),
      `| ${write(option)}`,
    ]);
    return `\n${indent(lines.join("\n"))}`;
  }

  /** From the largest object in the source that is part of this shape. The key "" is for the object as a whole. */
  #comment({ members = [] }, key) {
    const keys = members.map(keyOf);
    const literals = members.filter((member) => zodKind(typeOf(member)) === "Literal");
    const tags = literals.map((member) => argumentsOf(typeOf(member))[0].literal?.value);
    const fits = (shape) =>
      shape.keys.every((each) => keys.includes(each)) && shape.tags.every((tag) => tags.includes(tag));
    return this.#shapes.find((shape) => shape.comments.has(key) && fits(shape))?.comments.get(key);
  }

  #source({ start, end }) {
    return this.#text.slice(start, end);
  }

  #key(node) {
    return this.#source(node).replace(/\s+/g, "");
  }
}

function commentedShapes(folder) {
  const files = readdirSync(folder, { recursive: true }).filter((file) => /(?<!\.test)\.ts$/.test(file));
  const texts = files.sort().map((file) => readFileSync(join(folder, file), "utf8"));
  const shapes = [];
  for (const statement of texts.filter((text) => text.includes('from "zod"')).flatMap((text) => statementsOf(text))) {
    const ofCalls = new Map();
    for (const node of walk(statement)) {
      if (node.type === "CallExpression") ofCalls.set(node.arguments[0], commentOf(node));
      if (node.type !== "ObjectExpression") continue;
      const fields = node.properties.filter(keyOf);
      const comments = [["", ofCalls.get(node)], ...fields.map((field) => [keyOf(field), commentOf(field)])];
      const literals = fields.filter(({ value }) => value?.callee?.property?.name === "literal");
      const tags = literals.map(({ value }) => value.arguments[0].value);
      shapes.push({ keys: fields.map(keyOf), tags, comments: new Map(comments.filter(([, comment]) => comment)) });
    }
  }
  return shapes.sort((a, b) => b.keys.length - a.keys.length);
}

function typeOf(member) {
  return member.typeAnnotation.typeAnnotation;
}

function asComment(text) {
  if (!text) return [];
  return [text.includes("\n") ? `/**\n${text.replace(/^/gm, " * ")}\n */` : `/** ${text} */`];
}

function indent(text) {
  return text.replace(/^/gm, "  ");
}
