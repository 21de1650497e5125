export const ASK_DESCRIPTION =
  "Asks the user to choose, when a decision is theirs and you cannot find the answer yourself. Put the option that you recommend first. They can always type an answer of their own.";

export const ENTER_PLAN_DESCRIPTION =
  "Switches to plan mode, in which nothing can be changed until the user approves a plan. Use it before a large change that could be made in quite different ways.";

export const EXIT_PLAN_DESCRIPTION = "Shows the user your plan and asks them to approve it, which ends plan mode.";

/** `can` says which of the ways to explore, ask and present the plan this agent has. */
export function planModeOn(can: { delegate: boolean; ask: boolean; present: boolean }): string {
  const steps = [
    `Read the code that the change touches, its callers and its tests, and look for what can be reused.${can.delegate ? " For a wide search, send Explore agents side by side." : ""}`,
    `Weigh the real alternatives, and choose one. ${can.ask ? "Settle what only the user can decide with AskUserQuestion, before you write the plan." : "State what you had to assume."}`,
    "Write a plan that can be carried out as it stands: the approach and why, the steps in order with their files, how it will be tested, and the risks. Keep it short enough to review.",
    can.present
      ? "Present it with ExitPlanMode, which asks for approval: do not ask for that in words. A question that needs no change just gets its answer."
      : "Give the plan as your answer.",
  ];
  return [
    "Plan mode is on: neither you nor your agents can change anything, so do not try.",
    ...steps.map((step, at) => `${at + 1}. ${step}`),
  ].join("\n");
}

export const PLAN_MODE_OFF = "The user has switched plan mode off.";

export const NOBODY_FOR_QUESTIONS =
  "Nobody is there to answer in this run. Make the most reasonable choice yourself, and say in your answer what you assumed.";

export const NOBODY_FOR_PLAN =
  "Nobody is there to approve a plan in this run, so plan mode stays on. Give the plan as your answer.";
