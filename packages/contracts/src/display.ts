// What a person is shown of a tool call. No model is sent any of it.
import { z } from "zod";

const fileDiffSchema = z.object({
  /** From the agent's working folder, if it lies inside. */
  path: z.string(),
  /** As in a unified diff: lines count from 1, and each starts with a space, `-` or `+`. */
  hunks: z.array(z.object({ oldStart: z.number(), newStart: z.number(), lines: z.array(z.string()) })),
});
export type FileDiff = z.infer<typeof fileDiffSchema>;

/** A call as a front end draws it. Below the title goes the first that is given of `diff`, `markdown` and `text`. */
export const displaySchema = z.object({
  /** One line beside the tool's name, in place of its input. */
  title: z.string().optional(),
  /** Stands in for a result whose own words are meant for the model. */
  text: z.string().optional(),
  /** It may hold tables. */
  markdown: z.string().optional(),
  diff: fileDiffSchema.optional(),
});
export type Display = z.infer<typeof displaySchema>;

/** A shell command that the person ran themselves. */
export const shellRunSchema = z.object({
  command: z.string(),
  output: z.string(),
  /** Null if it was stopped or killed. */
  exitCode: z.number().nullable(),
});
export type ShellRun = z.infer<typeof shellRunSchema>;
