// Preloaded into each measured process: at exit, it writes what the system has accounted to it.
process.on("exit", () =>
  require("node:fs").writeFileSync(process.env.BENCH_USAGE_FILE, JSON.stringify(process.resourceUsage())),
);
