import { expect, test } from "vitest";
import { site } from "../../../test/repository.js";
import { verbatimIn } from "./repository.js";

test("a file is taken for its blob only if git converts nothing in it, and would not read it again", async () => {
  const { user, repository, root } = site({ commits: false });
  user.write(".git/info/attributes", "* text=auto\nsecret filter=rot13\n");
  user.git("config", "filter.rot13.clean", "tr a-z n-za-m");
  user.sh(`
    rm README.md .gitignore; echo a > plain; echo a > secret; printf 'a\\r\\n' > crlf
    touch -t 202001010000 *; echo a > recent; touch -t 206001010000 recent; git add -A`);
  const verbatim = await verbatimIn({ PATH: process.env.PATH, HOME: root }, repository);
  expect([...verbatim.keys()]).toEqual([`${repository}/plain`]);
});
