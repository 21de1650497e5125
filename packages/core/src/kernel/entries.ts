// Plugins, drivers and providers make entries too. One that the store could not take would halt the whole tree,
// so each is checked before it is applied, where the error reaches only its maker.
import { CoveyError, type Entry, type Outcome, type Prompt } from "@covey/contracts";
import { copyAsJson, entryIssues } from "@covey/internal";

/** Siblings share one frozen prompt, which is most of each one's first entry. */
const checkedPrompts = new WeakSet<Prompt>();
const NO_PROMPT: Prompt = { system: "", tools: [] };

/** Gives the entry with its free-form values copied, so that changing the originals later cannot change the log. */
export function checkEntry(entry: Entry): Entry {
  const prompt = entry.type === "created" ? entry.spec?.prompt : undefined;
  const unchecked =
    entry.type === "created" && prompt && checkedPrompts.has(prompt)
      ? { ...entry, spec: { ...entry.spec, prompt: NO_PROMPT } }
      : entry;
  const issues = entryIssues(unchecked);
  if (issues.length === 0) {
    if (prompt && Object.isFrozen(prompt)) checkedPrompts.add(prompt);
    return withCopies(entry);
  }
  const faults = issues.map(({ path, message }) => `${path.join(".")}: ${message}`).join("; ");
  const what = entry.type === "settled" ? "The run's outcome" : `A "${entry.type}" entry`;
  throw new CoveyError(`${what} has the wrong shape (${faults}).`);
}

export function checkOutcome(outcome: Outcome): Outcome {
  checkEntry({ type: "settled", outcome });
  return outcome;
}

function withCopies(entry: Entry): Entry {
  switch (entry.type) {
    case "created": {
      const spec = { ...entry.spec, extras: copyAsJson(entry.spec.extras, "An agent's extras") };
      return { ...entry, spec, ...(entry.notes && { notes: copyAsJson(entry.notes, "An agent's first note") }) };
    }
    case "mail": {
      const { content, outcome } = entry.mail;
      const copies = { content: content.map((block) => ({ ...block })), ...(outcome && { outcome: copied(outcome) }) };
      return { ...entry, mail: { ...entry.mail, ...copies } };
    }
    case "reply":
      return {
        ...entry,
        parts: entry.parts.map((part) => (part.type === "text" ? part : copyAsJson(part, "A reply"))),
      };
    case "result":
      return entry.ends ? { ...entry, ends: { value: copyAsJson(entry.ends.value, "A typed result") } } : entry;
    case "note":
      return { ...entry, value: copyAsJson(entry.value, `The note "${entry.name}"`) };
    case "settled":
      return { ...entry, outcome: copied(entry.outcome) };
    case "changed": {
      const { extras } = entry.spec;
      return extras ? { ...entry, spec: { ...entry.spec, extras: copyAsJson(extras, "An agent's extras") } } : entry;
    }
    case "asked":
      return copyAsJson(entry, "A request for approval");
    default:
      return entry;
  }
}

function copied(outcome: Outcome): Outcome {
  return copyAsJson(outcome, "The run's outcome");
}
