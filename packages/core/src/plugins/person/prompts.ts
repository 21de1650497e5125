export const ASK_DESCRIPTION =
  "Asks the user to choose, when a decision is theirs and you cannot find the answer yourself. Put the option that you recommend first. They can always type an answer of their own.";

export const ENTER_PLAN_DESCRIPTION =
  "Switches to plan mode, in which nothing can be changed until the user approves a plan. Use it before a large change that could be made in quite different ways.";

export const EXIT_PLAN_DESCRIPTION = "Shows the user your plan and asks them to approve it, which ends plan mode.";

export const PLAN_MODE_ON =
  "Plan mode is on: neither you nor your agents can change anything. Study the code, then present your plan with ExitPlanMode.";

export const PLAN_MODE_OFF = "The user has switched plan mode off.";

export const NOBODY_FOR_QUESTIONS =
  "Nobody is there to answer in this run. Make the most reasonable choice yourself, and say in your answer what you assumed.";

export const NOBODY_FOR_PLAN =
  "Nobody is there to approve a plan in this run, so plan mode stays on. Give the plan as your answer.";
