import { storeConformance } from "@covey/testing";
import { test } from "vitest";
import { createPostgresStore } from "../src/index.js";
import { newSchema, TestServer } from "./server.js";

const server = TestServer.forFile();
const open = () => createPostgresStore({ url: server.url(), schema: newSchema() });

for (const { name, run } of storeConformance(open)) test(name, run);
