import { z } from "@covey/contracts";

const SOURCES = ["script", "name", "scriptPath"] as const;

export const workflowInput = z
  .object({
    script: z.string().optional().describe("The script's text"),
    name: z.string().optional().describe("Or a saved workflow"),
    scriptPath: z.string().optional().describe("Or a script's file"),
    args: z.unknown().optional().describe("Any JSON value, which the script has as args"),
    resumeFromRunId: z.string().optional().describe("An ended run of this session, whose completed calls are reused"),
  })
  .refine((given) => given.resumeFromRunId || SOURCES.some((source) => given[source]), {
    message: "Give script, name or scriptPath",
  });
export type WorkflowInput = z.infer<typeof workflowInput>;
