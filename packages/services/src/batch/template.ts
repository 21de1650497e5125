import { CoveyError, cutToBytes } from "@covey/contracts";
import type { BatchItem } from "./parse-items.js";

const PLACEHOLDER = /\{item((?:\.[^.{}\n]+)*)\}/g;

export function itemText(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** Puts the item in for `{item}`, and its fields for `{item.field}`. What is put in is not looked at again. */
export function fillTemplate(template: string, item: BatchItem): string {
  return template.replace(PLACEHOLDER, (placeholder, path: string) => {
    const value = path.split(".").slice(1).reduce(fieldOf, item);
    if (value !== undefined) return itemText(value);
    throw new CoveyError(`The prompt uses ${placeholder}, which this item lacks: ${cutToBytes(itemText(item), 200)}`);
  });
}

/** Throws unless every item gives a whole prompt. */
export function checkTemplate(template: string, items: readonly BatchItem[]): void {
  if (template.search(PLACEHOLDER) < 0)
    throw new CoveyError("The prompt has no {item}, so every child would get the same task. Add it.", {
      code: "usage",
    });
  for (const [index, item] of items.entries())
    if (!fillTemplate(template, item).trim()) throw new CoveyError(`Item ${index + 1} gives an empty prompt.`);
}

function fieldOf(value: unknown, name: string): unknown {
  return typeof value === "object" && value !== null && Object.hasOwn(value, name)
    ? Reflect.get(value, name)
    : undefined;
}
