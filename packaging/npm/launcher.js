#!/usr/bin/env node
// Starts the binary from this platform's package. The hooks run that binary directly, without Node.
"use strict";

const { spawnSync } = require("node:child_process");

const CANNOT_RUN = 2;
const isWindows = process.platform === "win32";
const platformPackage = `git-pith-${isWindows ? "windows" : process.platform}-${process.arch}`;

function fail(reason) {
  console.error(`git-pith: error: ${reason}`);
  process.exit(CANNOT_RUN);
}

function findBinary() {
  if (!(platformPackage in require("./package.json").optionalDependencies)) {
    fail(`there is no binary for ${process.platform} on ${process.arch}; build one with cargo`);
  }
  try {
    return require.resolve(`${platformPackage}/bin/git-pith${isWindows ? ".exe" : ""}`);
  } catch {
    fail(`${platformPackage} is missing; run \`npm install --include=optional\` on this machine`);
  }
}

// Ctrl-C reaches the binary too. Waiting for it lets it tidy up before the prompt comes back.
process.on("SIGINT", () => {});
const result = spawnSync(findBinary(), process.argv.slice(2), { stdio: "inherit" });
if (result.error) {
  fail(`cannot run the binary: ${result.error.message}`);
}
process.exit(result.status ?? 128 + require("node:os").constants.signals[result.signal]);
