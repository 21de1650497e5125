// Tries the built command against a real Temporal server, with a scripted model. `temporal` must be on PATH.
// With TRIAL_STORAGE_URL set to a PostgreSQL address, bulk data goes there.
// usage: node scripts/remote-trials.mjs [fleet] [transcript] [repository] [changes] [overhead]
import { Lab } from "./remote-trials/lab.mjs";
import { changes, fleet, overhead, repository, transcript } from "./remote-trials/trials.mjs";

const trials = { fleet, transcript, repository, changes, overhead };
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(trials);
if (!names.every((name) => name in trials)) {
  console.error(
    `usage: node scripts/remote-trials.mjs ${Object.keys(trials)
      .map((name) => `[${name}]`)
      .join(" ")}`,
  );
  process.exit(2);
}

for (const name of names) {
  const lab = new Lab();
  try {
    await lab.startServer();
    console.log(`${name}: ${await trials[name](lab)}`);
  } catch (error) {
    console.error(`${name} failed: ${error.message}`);
    process.exitCode = 1;
  } finally {
    await lab.close();
  }
}
