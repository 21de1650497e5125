import { definePlugin, type Plugin, textOf } from "@covey/contracts";
import { diagnose, mentionedFiles } from "@covey/internal";

const MAX_WARNINGS = 3;

/** Sends the files that a prompt names as `@path` along with it. */
export function mentionsPlugin(): Plugin {
  return definePlugin({
    name: "covey:mentions",
    middleware: [
      {
        name: "mentions",
        phase: "policy",
        async prompt(submission, next) {
          const { host, signal } = submission;
          const content = await next(submission);
          // Later blocks are pasted or piped material. A skill, which replaces the first, brings its own files.
          const typed = textOf(submission.content.slice(0, 1));
          if (typed !== textOf(content.slice(0, 1))) return content;
          const missing = new Set<string>();
          const files = await mentionedFiles(typed, {
            agent: host.root,
            host,
            signal,
            onMissing: (name) => missing.add(name),
          });
          for (const name of [...missing].slice(0, MAX_WARNINGS))
            diagnose(host, "warning", name, "There is no such file, so the name is sent as it is.");
          return [...content, ...files];
        },
      },
    ],
  });
}
