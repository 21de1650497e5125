#!/usr/bin/env node
import module from "node:module";

// Node 22 and later can keep the compiled bundle between runs.
module.enableCompileCache?.();
await import("../bundle/main.js");
