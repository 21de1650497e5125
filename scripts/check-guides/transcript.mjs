/** An agent's or a session's id, or the start of one. */
const ID = /\b(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{8,40}(?:-[0-9a-f]{4,12})*\b/g;
const ANY_ID = "([0-9a-f]{7,40}(?:-[0-9a-f]{4,12})*)";

/** What differs between two runs, or with the wording of a prompt: dates, times, costs and counts of tokens. */
const VARYING = [
  /\d{4}-\d\d-\d\d \d\d:\d\d/g,
  /\b(?:\d+m )?\d+(?:\.\d+)?m?s\b/g,
  /\$\d\.\d{3,}(?: +\d+$)?|(?<="cost_usd":)[\d.e-]+/gm,
  /\b\d+(?:\.\d)?k\b|\b[\d,]+(?= tokens)/g,
];

const plain = (text) =>
  VARYING.reduce((rest, pattern) => rest.replace(pattern, "#"), text)
    .split("\n")
    .map((line) => line.trim().replace(/\s+/g, " "))
    .filter((line) => line !== "");

const literal = (text) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");

/** Compares the output that a page shows with the real one, and learns which real id each of the page's stands for. */
export class Transcript {
  #ids = new Map();

  /** In `shown`, "…" stands for any text within a line, and alone on a line for any lines. */
  fits(shown, output) {
    const names = [];
    const pattern = plain(shown).map((line) => {
      if (line === "…") return "(?:.*\\n)*?";
      const withIds = literal(line).replace(ID, (id) => {
        if (this.#ids.has(id)) return this.#ids.get(id);
        names.push(id);
        return ANY_ID;
      });
      return `${withIds.replaceAll("…", ".*")}\\n`;
    });
    const lines = plain(output).map((line) => `${line}\n`);
    const match = new RegExp(`^${pattern.join("")}$`).exec(lines.join(""));
    if (!match) return false;
    for (const [index, name] of names.entries()) this.#ids.set(name, match[index + 1]);
    return true;
  }

  /** A command may give just the start of an id that the page has shown. */
  withRealIds(command) {
    return command.replace(ID, (start) => {
      const real = [...this.#ids].find(([shown]) => shown.startsWith(start))?.[1];
      return real?.slice(0, start.length) ?? start;
    });
  }
}
