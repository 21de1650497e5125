// The model that the guides' tasks get. It works through real tools, and its answers depend on what they give.
import { call, together } from "../../packages/testing/dist/index.js";

const read = (file_path) => call("Read", { file_path });
const edit = (file_path, old_string, new_string) => call("Edit", { file_path, old_string, new_string });
const write = (file_path, content) => call("Write", { file_path, content });
const submit = (value) => call("submit_result", value);
const agent = (description, prompt, more) => call("Agent", { description, prompt, ...more });
const sourceIn = (result) => `${result.replace(/^ *\d+\t/gm, "").trimEnd()}\n`;

const REFUND_TEST = `import assert from "node:assert/strict";
import { test } from "node:test";
import { formatCents } from "../src/money.js";

test("a refund has its sign first", () => assert.equal(formatCents(-250), "-$2.50"));
`;

function toModule(source) {
  const names = /module\.exports = \{ (\w+) \};\n/.exec(source)?.[1];
  return source
    .replace(/const (.+) = require\((".+")\);/g, "import $1 from $2;")
    .replace(/\nmodule\.exports.*\n/, "")
    .replace(`function ${names}`, `export function ${names}`);
}

/** Its first draft is mechanical, and it mends what a check then reports. */
function convert({ step, latest }, file) {
  if (step === 0) return read(file);
  if (step === 1) return write(file, toModule(sourceIn(latest)));
  if (latest.includes("__dirname is not defined"))
    return edit(file, `\`\${__dirname}/../rates.json\``, 'new URL("../rates.json", import.meta.url)');
  if (latest.includes("does not provide an export named 'default'"))
    return together(read(file), edit(file, "import money", "import * as money"));
  return `Converted ${file}.`;
}

function findUntested({ step, latest }, file) {
  if (step === 0) return read(file);
  const cases = [
    ["rates[item.kind], 0", "taxCents", "an item whose kind has no rate"],
    ["(cents / 100)", "formatCents", "a negative amount"],
  ].filter(([sign]) => latest.includes(sign));
  return submit({ suspects: cases.map(([, name, input]) => ({ name, input })) });
}

/** The first whose pattern fits an agent's task gives its replies: a list in order, or a function. */
const TASKS = [
  [
    /How is a receipt's total worked out/,
    [
      together(
        agent("Trace the total", "Trace how src/receipt.js gets its total.", { subagent_type: "Explore" }),
        agent("Find the tax rates", "Find where src/tax.js gets its rates.", { subagent_type: "Explore" }),
      ),
      "receipt() adds totalCents (price times count) to taxCents, whose rates come from rates.json.",
    ],
  ],
  [/Trace how (\S+)/, [read("src/receipt.js"), "It adds totalCents and taxCents."]],
  [/Find where (\S+)/, [read("src/tax.js"), "From rates.json."]],
  [
    /Refunds print as/,
    [
      agent("Fix the sign of refunds", "formatCents(-250) must put the minus sign first. Fix it, and add a test.", {
        isolation: "worktree",
        check: "npm test",
      }),
      ({ latest }) => (/check: passed/.test(latest) ? "The fix is in a worktree, and npm test passes there." : latest),
    ],
  ],
  [
    /must put the minus sign first/,
    [
      read("src/money.js"),
      together(
        edit("src/money.js", "{(cents / 100)", "{(Math.abs(cents) / 100)"),
        edit("src/money.js", "return `", `return \`\${cents < 0 ? "-" : ""}`),
        write("test/money.test.mjs", REFUND_TEST),
      ),
      "Fixed, with a test.",
    ],
  ],
  [/Convert (\S+) to an ES module/, convert],
  [/Read (\S+)\. Which inputs/, findUntested],
  [
    /Does (\w+) in (\S+) really go wrong/,
    ({ step }, name, file) =>
      step === 0
        ? read(file)
        : submit({ isBug: true, result: name === "taxCents" ? "It returns NaN." : "It returns $-2.50 for -250." }),
  ],
  [
    /Where is order (\w+)/,
    ({ step, latest }, number) =>
      step === 0 ? call("find_order", { number }) : `Order ${number} has been ${JSON.parse(latest).status}.`,
  ],
  [
    /refund order (\w+)/,
    ({ step, latest }, number) =>
      [call("find_order", { number }), step === 1 && call("refund", { number, euros: JSON.parse(latest).euros })][
        step
      ] ?? (latest.includes("refunded") ? "Your refund is on its way." : latest),
  ],
  [
    /Have the reviewer/,
    [
      agent("Review the tax code", "Review src/tax.js.", { subagent_type: "house-rules:reviewer" }),
      ({ latest }) => latest.split("\n")[0],
    ],
  ],
  [
    /Review src\/tax\.js/,
    [
      call("house_rules_lookup", { topic: "money" }),
      read("src/tax.js"),
      ({ heard }) =>
        heard.includes("whole cents") ? "src/tax.js keeps the rule on money: it rounds to whole cents." : heard,
    ],
  ],
  [
    /Raise the food rate/,
    [read("rates.json"), edit("rates.json", "0.05", "0.07"), ({ latest }) => `I could not. ${latest}`],
  ],
];

export function reply(request) {
  const task = request.turns[0].parts.map(({ text = "" }) => text).join("\n");
  for (const [pattern, replies] of TASKS) {
    const match = pattern.exec(task);
    if (!match) continue;
    const step = Array.isArray(replies) ? replies[request.step] : replies;
    if (step === undefined) break;
    return typeof step === "function" ? step(request, ...match.slice(1)) : step;
  }
  throw new Error(`scripts/check-guides/model.mjs has no reply ${request.step} to: ${task}\n${request.latest}`);
}
