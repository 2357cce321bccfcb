// Loaded into each Node process of a gate, through NODE_OPTIONS. It listens to a test runner that starts in the process,
// and adds no reporter or argument, so the runner prints and does what it would without it.
"use strict";
// Deno reads NODE_OPTIONS too, and would need permissions for what follows.
if (process.versions.deno || process.versions.bun) return;

const EventEmitter = require("events");
const fs = require("fs");
const Module = require("module");
const path = require("path");
const { pathToFileURL, fileURLToPath } = require("url");

const STOPPED_EARLY = "it stopped before its last test";
const describeError = (error) => String((error && error.message) || error || "");

/**
 * Has `finish` give this process's report when it exits. Only the outermost runner reports, because one that a test
 * starts is a part of that test.
 */
function startReport(runner, listen) {
  const folder = process.env.COUNTERSIGN_REPORTS;
  if (!folder) return;
  delete process.env.COUNTERSIGN_REPORTS;
  const options = (process.env.NODE_OPTIONS || "").replace(/ ?--require "[^"]*\/hooks\/node\.cjs"/, "");
  if (options) process.env.NODE_OPTIONS = options;
  else delete process.env.NODE_OPTIONS;

  // The tests may replace these functions.
  const { writeFileSync } = fs;
  const file = path.join(folder, `${process.pid}-${Date.now()}.json`);
  const write = (read) => {
    try {
      writeFileSync(file, JSON.stringify({ runner, ...read() }));
    } catch {
      // A missing report must not fail the gate.
    }
  };
  write(() => ({ tests: [], problem: STOPPED_EARLY }));
  const finish = listen();
  process.on("exit", () => write(finish));
}

function listenToNodeTest(stream) {
  const report = { tests: [] };
  const open = [];
  let ended = false;
  stream.on("test:start", ({ name, nesting }) => open.splice(nesting, Infinity, name));
  stream.on("test:plan", ({ nesting }) => (ended = nesting === 0));
  const record = (status, { name, nesting, file: place, skip, todo, details = {} }) => {
    const file = place && place.startsWith("file:") ? fileURLToPath(place) : place;
    const { error } = details;
    const inherited = Boolean(error) && error.failureType === "subtestsFailed";
    const isWholeFile = nesting === 0 && path.resolve(name) === file;
    if (skip || todo || skip === "" || todo === "") status = "skipped";
    if (isWholeFile || details.type === "suite") {
      if (status === "passed" || inherited) return;
      if (status === "failed") report.problem = `${name} failed outside a test`;
    }
    const message = status === "failed" ? describeError(error && (error.cause || error)) : undefined;
    const groups = open.slice(0, nesting);
    report.tests.push({ name: isWholeFile ? file : name, groups, file, status, message, inherited });
  };
  stream.on("test:pass", (data) => record("passed", data));
  stream.on("test:fail", (data) => record("failed", data));
  // Outside `node --test`, the last tests may be reported while the process is already exiting.
  return () => (ended ? report : { problem: STOPPED_EARLY, ...report });
}

function listenToMocha(runner) {
  const report = { tests: [] };
  const record = (status, test, error) => {
    if (test.type === "hook") report.problem = `${test.title} failed, so tests were left out`;
    const groups = test.titlePath().slice(0, -1);
    report.tests.push({ name: test.title, groups, file: test.file, status, message: error && describeError(error) });
  };
  let ended = false;
  runner.on("pass", (test) => record("passed", test));
  runner.on("pending", (test) => record("skipped", test));
  runner.on("fail", (test, error) => record("failed", test, error));
  runner.on("end", () => (ended = true));
  return () => {
    const bailed = runner.failures > 0 && runner.suite.bail();
    return ended && !bailed && report.tests.length >= runner.total ? report : { problem: STOPPED_EARLY, ...report };
  };
}

function readJestResults({ testResults, wasInterrupted, numTotalTestSuites, snapshot }) {
  const report = { tests: [] };
  if (wasInterrupted || testResults.length < numTotalTestSuites) report.problem = STOPPED_EARLY;
  if (snapshot.failure && snapshot.unmatched === 0) report.problem = "its snapshots are out of date";
  for (const { testFilePath: file, testExecError, testResults: tests } of testResults) {
    if (testExecError) {
      report.problem = `${file} failed outside a test`;
      report.tests.push({ name: file, groups: [], file, status: "failed", message: describeError(testExecError) });
    }
    for (const { title, ancestorTitles, status, failureMessages } of tests) {
      const outcome = status === "passed" || status === "failed" ? status : "skipped";
      report.tests.push({ name: title, groups: ancestorTitles, file, status: outcome, message: failureMessages[0] });
    }
  }
  return report;
}

/** Jest's command line calls `runCLI` of @jest/core, which resolves to the results. */
function watchJest() {
  const load = Module._load;
  Module._load = function (request) {
    const loaded = load.apply(this, arguments);
    if (request !== "@jest/core") return loaded;
    async function runCLI(...args) {
      Module._load = load;
      let outcome;
      startReport("jest", () => () => readJestResults(outcome.results));
      outcome = await loaded.runCLI(...args);
      return outcome;
    }
    return Object.create(loaded, { runCLI: { value: runCLI, enumerable: true } });
  };
}

function readVitestState(vitest) {
  const report = { tests: [] };
  const visit = (task, groups, file) => {
    const { state, errors = [] } = task.result || {};
    const message = errors.length > 0 ? describeError(errors[0]) : undefined;
    const name = task.filepath || task.name;
    if (!task.tasks) {
      const status = { pass: "passed", fail: "failed" }[state] || "skipped";
      report.tests.push({ name, groups, file, status, message: status === "failed" ? message : undefined });
      return;
    }
    if (message !== undefined) {
      report.problem = `${name} failed outside a test`;
      report.tests.push({ name, groups, file, status: "failed", message });
    }
    for (const inner of task.tasks) visit(inner, task.filepath ? [] : [...groups, name], file);
  };
  for (const file of vitest.state.getFiles()) visit(file, [], file.filepath);
  const failed = report.tests.filter(({ status }) => status === "failed").length;
  if (vitest.config.bail > 0 && failed >= vitest.config.bail) report.problem = STOPPED_EARLY;
  const { enabled, thresholds, reportOnFailure } = vitest.config.coverage || {};
  if (failed > 0 && enabled && thresholds && !reportOnFailure)
    report.problem = "after a failure it checks its coverage thresholds only with coverage.reportOnFailure";
  if (vitest.state.getUnhandledErrors().length > 0) report.problem = "it caught an error outside the tests";
  return report;
}

/** Each of vitest's own reporters is handed the instance that holds the results. */
async function watchVitest(program) {
  const importPart = (name) => import(pathToFileURL(path.join(path.dirname(program), "dist", name)).href);
  const { ReportersMap = (await importPart("reporters.js")).ReportersMap } = await importPart("node.js");
  for (const { prototype } of Object.values(ReportersMap)) {
    const { onInit } = prototype;
    prototype.onInit = function (vitest) {
      startReport("vitest", () => () => readVitestState(vitest));
      return onInit && onInit.apply(this, arguments);
    };
  }
}

/** node:test and mocha each announce their results on an event emitter of their own class. */
function watchEmitters() {
  const { init } = EventEmitter;
  EventEmitter.init = function () {
    const result = init.apply(this, arguments);
    const { name, constants } = this.constructor || {};
    if (name === "TestsStream") startReport("node:test", () => listenToNodeTest(this));
    else if (constants && constants.EVENT_TEST_PASS) startReport("mocha", () => listenToMocha(this));
    return result;
  };
}

if (process.env.COUNTERSIGN_REPORTS && require("worker_threads").isMainThread) {
  const [, started = ""] = process.argv;
  const program = fs.existsSync(started) ? fs.realpathSync(started) : started;
  if (path.basename(program) === "vitest.mjs") watchVitest(program).catch(() => {});
  else if (/\/(jest(-cli)?\/bin\/jest|scripts\/test)\.js$/.test(program)) watchJest();
  watchEmitters();
}
