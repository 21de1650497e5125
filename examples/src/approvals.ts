// An app whose agents may change Markdown files in docs/, and nothing else.
// usage: node approvals.js "task"
import { join, sep } from "node:path";
import { createCovey } from "@covey/bootstrap";
import { type ApprovalAnswer, type ApprovalRequest, printable, z } from "@covey/contracts";

// With no settings files read, no allow rule of the user's can go around the handler.
const covey = await createCovey({ discover: false });
const { cwd } = covey.configuration.paths;
const fileInput = z.object({ file_path: z.string() });

async function isDocsEdit({ subject }: ApprovalRequest): Promise<boolean> {
  if (subject.kind !== "permission" || !["Write", "Edit"].includes(subject.tool)) return false;
  const given = fileInput.parse(subject.input).file_path;
  // Judge where the write would land, past any `..` or symlink.
  const path = await covey.ports.files.realPath(given.startsWith(sep) ? given : cwd + sep + given);
  return path.startsWith(join(cwd, "docs") + sep) && path.endsWith(".md");
}

/** Requests come from every depth of the tree, and `origin` says from whom. */
async function onApproval(request: ApprovalRequest): Promise<ApprovalAnswer> {
  const isAllowed = await isDocsEdit(request);
  console.error(printable(`${isAllowed ? "allowed" : "denied"}: ${request.origin.description}`));
  return isAllowed ? { decision: "allow" } : { decision: "deny", message: "Only Markdown in docs/ may change." };
}

try {
  const session = await covey.openSession({ onApproval });
  const result = await session.send(process.argv[2] ?? "Have an agent write docs/overview.md about this project.");
  console.log(printable(result.cause?.message ?? result.text));
  process.exitCode = result.status === "completed" ? 0 : 1;
} finally {
  await covey.close();
}
