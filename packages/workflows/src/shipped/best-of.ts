export const BEST_OF = {
  meta: {
    name: "best-of",
    description: "Makes several attempts at one change in worktrees, checks each, and lands the best.",
    whenToUse:
      "args: {task, check, attempts, agents, writes}, or the task alone. check is a command that must pass. agents lists the profiles or programs that make the attempts.",
    phases: [{ title: "Attempt" }, { title: "Judge" }, { title: "Land" }],
  },
  body: String.raw`
const given = typeof args === "string" ? { task: args } : (args ?? {});
const agents = typeof given.agents === "string" ? given.agents.split(/\s*,\s*/) : (given.agents ?? []);
if (!Array.isArray(agents) || agents.some((name) => typeof name !== "string" || !name)) throw new Error("agents must be a list of names");
const { task, check, writes, attempts = agents.length || 3 } = given;
if (attempts < agents.length) throw new Error("attempts must be at least the number of agents");
if (typeof task !== "string" || !task.trim()) throw new Error("Give the task, as args or as {task, check, attempts}");
if (!Number.isInteger(attempts) || attempts < 1 || attempts > 16) throw new Error("attempts must be from 1 to 16");
const object = (properties) => ({ type: "object", properties, required: Object.keys(properties) });
const text = { type: "string" };
const ANGLES = [
  "Make the smallest change that is fully right.",
  "Find the cause first, and mend every place that it reaches.",
  "Start from the edge cases and bad input, and make the code plain to read.",
];

// An attempt whose check keeps failing gives null.
phase("Attempt");
const tried = await parallel(
  Array.from({ length: attempts }, (_, at) => async () => {
    const agentType = agents[at % agents.length];
    const label = "attempt " + (at + 1) + (agentType ? " by " + agentType : "");
    const prompt = [
      task,
      ANGLES[at % ANGLES.length],
      "Do not commit. When you are done, give what you changed and why as summary, and what pwd prints as folder.",
    ].join("\n\n");
    const schema = object({ summary: text, folder: text });
    const answer = await agent(prompt, { label, agentType, isolation: "worktree", check, writes, schema });
    return answer && { label, ...answer };
  }),
);
let ranked = tried.filter(Boolean);
if (ranked.length === 0) throw new Error("None of the " + attempts + " attempts completed" + (check ? " and passed " + check : ""));

let why = "It was the only attempt that completed.";
if (ranked.length > 1) {
  phase("Judge");
  const labels = ranked.map(({ label }) => label);
  const verdict = await agent(
    [
      "Several agents made this change, each in its own copy of the project:",
      task,
      ...ranked.map(({ label, folder, summary }) => label + ", in " + folder + ", says: " + summary),
      "Compare each copy with the working folder, using diff -ru -x .git -x node_modules, and trust that over their words.",
      "Rank them, the best first: right before small, small before clever. A copy that is gone changed nothing, and is last.",
    ].join("\n\n"),
    { label: "judge", agentType: "Explore", schema: object({ ranking: { type: "array", items: { enum: labels } }, why: text }) },
  );
  why = verdict?.why ?? "The judge failed, so the attempts were taken in order.";
  const order = [...new Set([...(verdict?.ranking ?? []), ...labels])];
  ranked = order.map((label) => ranked.find((each) => each.label === label));
}

phase("Land");
const passedOver = [];
for (const { label, summary } of ranked) {
  const { landed: [row], left } = await land([label], { check });
  if (row && (row.files.length > 0 || /landed already/.test(row.reason))) return { landed: label, files: row.files, summary, why, passedOver };
  passedOver.push(label + ": " + (row ?? left[0]).reason);
}
throw new Error("No attempt could be landed. " + passedOver.join(" "));
`,
};
