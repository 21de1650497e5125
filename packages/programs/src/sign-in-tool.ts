import { defineTool, z } from "@covey/contracts";

/** What rules name to allow or deny a program its own sign-in. No agent is offered it. */
export const ownSignInTool = defineTool({
  name: "OwnSignIn",
  description: "Starts another program with the network and its own sign-in.",
  input: z.object({ program: z.string(), files: z.array(z.string()) }),
  offer: () => false,
  run: () => "",
});
