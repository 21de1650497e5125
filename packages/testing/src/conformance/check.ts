/** One promise of a port. Hand it to any test runner: `for (const { name, run } of checks) test(name, run)`. */
export interface Check {
  name: string;
  run(): Promise<void>;
}

/** Makes a fresh subject for one check. */
export type Open<Subject> = () => Subject | Promise<Subject>;

export type Checks<Subject> = Readonly<Record<string, (subject: Subject) => Promise<void>>>;

export function suite<Subject>(
  checks: Checks<Subject>,
  open: Open<Subject>,
  close?: (subject: Subject) => unknown,
): Check[] {
  return Object.entries(checks).map(([name, check]) => ({
    name,
    async run() {
      const subject = await open();
      try {
        await check(subject);
      } finally {
        await close?.(subject);
      }
    },
  }));
}
