#!/usr/bin/env node
import { manageV8 } from "../bundle/engine.js";

manageV8();
// Node 22 and later can keep the parts that are loaded on use compiled between runs.
process.getBuiltinModule("node:module").enableCompileCache?.();
await import("../bundle/main.js");
