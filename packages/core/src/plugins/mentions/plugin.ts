import { definePlugin, type Plugin, textOf } from "@covey/contracts";
import { mentionedFiles } from "@covey/internal";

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
          return [...content, ...(await mentionedFiles(typed, { agent: host.root, host, signal }))];
        },
      },
    ],
  });
}
