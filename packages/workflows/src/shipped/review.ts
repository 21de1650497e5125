export const REVIEW = {
  meta: {
    name: "review",
    description: "Finds bugs file by file, has each refuted or confirmed by another agent, and reports the rest.",
    whenToUse:
      "args: {files} or a description of what to review, and optionally {focus}. With none, the uncommitted changes.",
    phases: [{ title: "List" }, { title: "Find" }, { title: "Verify" }, { title: "Report" }],
  },
  body: String.raw`
const given = Array.isArray(args) ? { files: args } : typeof args === "string" ? { target: args } : (args ?? {});
const object = (properties) => ({ type: "object", properties, required: Object.keys(properties) });
const list = (items) => ({ type: "array", items });
const text = { type: "string" };
const SEVERITIES = ["high", "medium", "low"];
const lines = (...all) => all.filter(Boolean).join("\n");

// A script cannot read files, so an agent lists them.
let files = given.files && [given.files].flat();
const scope = files ? given.target : (given.target ?? "the uncommitted changes, or if there are none, the last commit");
if (!files) {
  phase("List");
  const listed = await agent(
    lines(
      "List the source files to review for: " + scope,
      "Ask git or search for them: the git status that you were shown may be cut short.",
      "Give paths from the working folder. Leave out deleted, generated and vendored files. Do not read or review them.",
    ),
    { label: "list files", agentType: "Explore", schema: object({ files: list(text) }) },
  );
  if (!listed) throw new Error("The files could not be listed. Pass them as {files: [...]}");
  files = listed.files;
}
files = [...new Set(files)].sort();
if (files.length === 0) return "There is nothing to review.";

// Two agents for each group keeps any review within a run's 1,000 calls.
const size = Math.ceil(files.length / 490);
const groups = [];
for (let at = 0; at < files.length; at += size) groups.push(files.slice(at, at + size));

const FINDINGS = object({
  findings: list(object({ file: text, line: { type: "integer" }, severity: { enum: SEVERITIES }, problem: text })),
});
const VERDICTS = object({ verdicts: list(object({ number: { type: "integer" }, real: { type: "boolean" }, evidence: text })) });

const results = await pipeline(
  groups,
  (group) =>
    agent(
      lines(
        "Review these files for bugs: " + group.join(", "),
        scope && "The review is of: " + scope,
        given.focus && "Look above all for: " + given.focus,
        "Read other code only to follow a suspicion. Report what gives a wrong result, a crash, lost data or a hole in",
        "security, with the input that shows it. Leave out style. If you find nothing, give an empty list.",
      ),
      { phase: "Find", label: group[0], agentType: "Explore", schema: FINDINGS },
    ),
  async ({ findings }, group) => {
    if (findings.length === 0) return [];
    const checked = await agent(
      lines(
        "Another reviewer claims these bugs. Try to refute each from the code, its callers and its tests.",
        "Call one real only if you can trace how it happens, and say how as evidence.",
        ...findings.map((each, at) => at + 1 + ". " + each.file + ":" + each.line + " " + each.problem),
      ),
      { phase: "Verify", label: "verify " + group[0], agentType: "Explore", schema: VERDICTS },
    );
    return findings.map((each, at) => ({ ...each, ...checked?.verdicts.find(({ number }) => number === at + 1) }));
  },
);

// The report needs no model, so it costs nothing and adds no claim of its own.
phase("Report");
const found = results.filter(Boolean).flat();
found.sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
const [confirmed, refuted, unverified] = [true, false, undefined].map((real) => found.filter((each) => each.real === real));
const missed = groups.filter((_, at) => results[at] === null).flat();
const item = (each) => lines("- " + each.file + ":" + each.line + " (" + each.severity + ") " + each.problem, each.evidence && "  " + each.evidence);
const section = (title, items) => items.length > 0 && "\n" + title + "\n" + items.join("\n");
return lines(
  "Reviewed " + (files.length - missed.length) + " of " + files.length + " files: " + confirmed.length + " confirmed, " + refuted.length + " refuted.",
  section("Confirmed:", confirmed.map(item)),
  section("Not verified:", unverified.map(item)),
  section("Not reviewed, since their agent failed:", missed.map((file) => "- " + file)),
);
`,
};
