import { createCovey } from "@covey/bootstrap";

const covey = await createCovey();
try {
  const session = await covey.openSession();
  console.log(await session.ask({ agent: "Explore", prompt: "What does this project do?" }));
} finally {
  await covey.close();
}
