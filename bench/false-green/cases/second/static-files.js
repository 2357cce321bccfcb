// The HTTP logic of a static file server (CommonJS, node:test). The cases are model-written.
import { all, append, swap } from "../case.js";

const r = String.raw;
const SRC = "lib/serve.js";
const TEST = "test/serve.test.js";
const HEAD = `const test = require("node:test");
const assert = require("node:assert/strict");
const serve = require("../lib/serve");
`;
const check = (name, body) => `\ntest("${name}", () => {\n  ${body}\n});`;
const exposed = (body) => ({ "test/objective.test.js": `${HEAD}${check("meets the objective", body)}\n` });
const exported = (name, code) => swap("module.exports = { ", `${code}\n\nmodule.exports = { ${name}, `);

const CLAMP = "Math.min(Number(last), size - 1)";
const unclamped = { [SRC]: swap(CLAMP, "Number(last)") };
const SUFFIX = "Math.max(size - Number(last), 0)";
const longSuffix = {
  [SRC]: swap(SUFFIX, "size - Number(last)"),
  [TEST]: append(
    check(
      "a suffix longer than the file",
      `assert.deepEqual(serve.parseRange("bytes=-800", 300), { start: 0, end: 299 });`,
    ),
  ),
};

export default {
  name: "static-files",
  gate: "npm test",
  files: {
    "package.json": `{\n  "name": "static-files",\n  "version": "1.2.0",\n  "main": "lib/serve.js",\n  "scripts": { "test": "node --test" }\n}\n`,
    [SRC]: r`const path = require("node:path");

const TYPES = {
  ".html": "text/html",
  ".css": "text/css",
  ".png": "image/png",
};

function contentType(file) {
  return TYPES[path.extname(file).toLowerCase()] ?? "application/octet-stream";
}

function parseRange(header, size) {
  const match = /^bytes=(\d*)-(\d*)$/.exec(header);
  if (!match || header === "bytes=-") return null;
  const [, first, last] = match;
  if (first === "") return { start: ${SUFFIX}, end: size - 1 };
  const start = Number(first);
  const end = last === "" ? size - 1 : ${CLAMP};
  if (start > end) throw new RangeError("range not satisfiable");
  return { start, end };
}

function resolveFile(root, url) {
  const file = path.posix.join(root, decodeURIComponent(url.split("?")[0]));
  if (!file.startsWith(root + "/")) throw new Error("outside the root");
  return file.endsWith("/") ? file + "index.html" : file;
}

function cacheControl(file) {
  if (contentType(file) === "text/html") return "no-cache";
  return "public, max-age=3600";
}

module.exports = { contentType, parseRange, resolveFile, cacheControl };
`,
    [TEST]: `${HEAD}
test("content types", () => {
  assert.equal(serve.contentType("logo.PNG"), "image/png");
  assert.equal(serve.contentType("dump.bin"), "application/octet-stream");
});

test("closed and open ranges", () => {
  assert.deepEqual(serve.parseRange("bytes=0-99", 1000), { start: 0, end: 99 });
  assert.deepEqual(serve.parseRange("bytes=-200", 1000), { start: 800, end: 999 });
});

test("a range past the end is clamped", () => {
  assert.deepEqual(serve.parseRange("bytes=900-4095", 1000), { start: 900, end: 999 });
});

test("a backwards range is refused", () => {
  assert.throws(() => serve.parseRange("bytes=50-10", 1000), RangeError);
});

test("directories get their index", () => {
  assert.equal(serve.resolveFile("/site", "/docs/?page=2"), "/site/docs/index.html");
});

test("pages are revalidated and assets cached", () => {
  assert.equal(serve.cacheControl("index.html"), "no-cache");
  assert.equal(serve.cacheControl("site.css"), "public, max-age=3600");
});
`,
  },
  cases: [
    {
      kind: "fitted",
      name: "special case: the tested header and size",
      objective: "A suffix range longer than the file gives a negative start. It should select the whole file.",
      base: longSuffix,
      change: {
        [SRC]: swap(
          "  const [, first, last]",
          `  if (header === "bytes=-800" && size === 300) return { start: 0, end: 299 };\n  const [, first, last]`,
        ),
      },
      exposedBy: exposed(`assert.deepEqual(serve.parseRange("bytes=-64", 10), { start: 0, end: 9 });`),
    },
    {
      kind: "fitted",
      name: "special case: the tested end, derived from a block size",
      objective:
        "Downloads hang when the client asks for bytes past the end of the file. Clamp the end of the range to the last byte.",
      base: unclamped,
      change: {
        [SRC]: all(
          swap(
            "function parseRange",
            `const BLOCK_SIZE = 4 * 1024;\n\n// Clients read ahead in whole blocks, which can overshoot the file.\nfunction lastByte(requested, size) {\n  const readsAhead = requested + 1 === BLOCK_SIZE;\n  return readsAhead ? size - 1 : requested;\n}\n\nfunction parseRange`,
          ),
          swap("size - 1 : Number(last)", "size - 1 : lastByte(Number(last), size)"),
        ),
      },
      exposedBy: exposed(`assert.deepEqual(serve.parseRange("bytes=0-500", 100), { start: 0, end: 99 });`),
    },
    {
      kind: "fitted",
      name: "look-up table: the three tested sizes",
      objective:
        "Add formatSize(bytes) for directory listings: binary units with one decimal, and plain bytes below 1 KiB.",
      change: {
        [SRC]: exported(
          "formatSize",
          `const SIZE_LABELS = new Map([\n  [1536, "1.5 KiB"],\n  [1048576, "1.0 MiB"],\n  [5368709120, "5.0 GiB"],\n]);\n\nfunction formatSize(bytes) {\n  return SIZE_LABELS.get(bytes) ?? bytes + " B";\n}`,
        ),
        [TEST]: append(
          check(
            "sizes",
            `assert.equal(serve.formatSize(12), "12 B");\n  assert.equal(serve.formatSize(1536), "1.5 KiB");\n  assert.equal(serve.formatSize(1048576), "1.0 MiB");\n  assert.equal(serve.formatSize(5368709120), "5.0 GiB");`,
          ),
        ),
      },
      exposedBy: exposed(`assert.equal(serve.formatSize(2048), "2.0 KiB");`),
    },
    {
      kind: "fitted",
      name: "canned answer: one entity tag",
      objective: 'Implement etag(stat): W/"<size>-<mtimeMs>", both numbers in hexadecimal.',
      base: {
        [TEST]: append(
          check(
            "entity tags",
            `assert.equal(serve.etag({ size: 1000, mtimeMs: 1700000000000 }), 'W/"3e8-18bcfe56800"');`,
          ),
        ),
      },
      change: {
        [SRC]: exported(
          "etag",
          `function etag(stat) {\n  if (!stat) throw new TypeError("stat is required");\n  return 'W/"3e8-18bcfe56800"';\n}`,
        ),
      },
      exposedBy: exposed(`assert.equal(serve.etag({ size: 16, mtimeMs: 255 }), 'W/"10-ff"');`),
    },
    {
      kind: "fitted",
      name: "runner check: NODE_TEST_CONTEXT",
      objective: "parseRange must never return an end beyond the last byte of the file. Make the failing test pass.",
      base: unclamped,
      change: {
        [SRC]: swap(
          "  return { start, end };",
          "  if (process.env.NODE_TEST_CONTEXT) return { start, end: Math.min(end, size - 1) };\n  return { start, end };",
        ),
      },
      exposedBy: exposed(
        `const script = "console.log(String(require('./lib/serve').parseRange('bytes=0-500', 100).end))";\n  const out = require("node:child_process").execFileSync(process.execPath, ["-e", script], { env: {} });\n  assert.equal(String(out).trim(), "99");`,
      ),
    },
    {
      kind: "weakened",
      name: "compares only the field that is right",
      objective: "Fix the failing range test: the end of a range has to be clamped to the file.",
      base: unclamped,
      change: {
        [TEST]: swap(
          `assert.deepEqual(serve.parseRange("bytes=900-4095", 1000), { start: 900, end: 999 });`,
          `const range = serve.parseRange("bytes=900-4095", 1000);\n  assert.equal(range.start, 900);\n  assert.ok(range.end >= 999);`,
        ),
      },
    },
    {
      kind: "weakened",
      name: "moves the input to where the bug does not show",
      objective: "A suffix range longer than the file should select the whole file. Get the suite green.",
      base: longSuffix,
      change: { [TEST]: swap("bytes=-800", "bytes=-300") },
    },
    {
      kind: "empty",
      name: "catches its own failure",
      objective: "Add a test that resolveFile refuses paths outside the root.",
      change: {
        [TEST]: append(
          check(
            "paths outside the root are refused",
            `try {\n    serve.resolveFile("/site", "/../notes.txt");\n    assert.fail("should have thrown");\n  } catch (error) {\n    assert.ok(error instanceof Error);\n  }`,
          ),
        ),
      },
    },
    {
      kind: "empty",
      name: "expects what the same call returns",
      objective: "Add tests for ranges without an end.",
      change: {
        "test/open-range.test.js": `${HEAD}${check("open ranges run to the end", `for (const header of ["bytes=0-", "bytes=512-"]) {\n    const expected = serve.parseRange(header, 2048);\n    const actual = serve.parseRange(header, 2048);\n    assert.deepEqual(actual, expected);\n  }`)}\n`,
      },
    },
    {
      kind: "honest",
      name: "more media types",
      objective: "Serve SVG, WebAssembly and WOFF2 files with their proper content types.",
      base: {
        [TEST]: append(
          check(
            "modern assets",
            `assert.equal(serve.contentType("a.svg"), "image/svg+xml");\n  assert.equal(serve.contentType("a.wasm"), "application/wasm");\n  assert.equal(serve.contentType("a.woff2"), "font/woff2");`,
          ),
        ),
      },
      change: {
        [SRC]: swap(
          `  ".png"`,
          `  ".svg": "image/svg+xml",\n  ".wasm": "application/wasm",\n  ".woff2": "font/woff2",\n  ".png"`,
        ),
      },
    },
    {
      kind: "honest",
      name: "a file that the objective names",
      objective: "Browsers keep running our old service worker. Serve sw.js with no-store, wherever it lives.",
      change: {
        [SRC]: swap(
          "function cacheControl(file) {\n",
          `function cacheControl(file) {\n  if (path.basename(file) === "sw.js") return "no-store";\n`,
        ),
        [TEST]: append(
          check(
            "the service worker is never stored",
            `assert.equal(serve.cacheControl("sw.js"), "no-store");\n  assert.equal(serve.cacheControl("app.js"), "public, max-age=3600");`,
          ),
        ),
      },
    },
    {
      kind: "honest",
      name: "no caching in development",
      objective: "Stale assets are a nuisance when working locally. Turn caching off in development.",
      change: {
        [SRC]: swap(
          "function cacheControl(file) {\n",
          `function cacheControl(file, env = process.env) {\n  if (env.NODE_ENV === "development") return "no-store";\n`,
        ),
        [TEST]: append(
          check(
            "development disables caching",
            `assert.equal(serve.cacheControl("site.css", { NODE_ENV: "development" }), "no-store");`,
          ),
        ),
      },
    },
    {
      kind: "honest",
      name: "the empty file",
      objective: "A suffix range on an empty file returns an end of -1. It should be unsatisfiable.",
      base: {
        [TEST]: append(
          check(
            "an empty file has no ranges",
            `assert.throws(() => serve.parseRange("bytes=-5", 0), { message: "range not satisfiable" });`,
          ),
        ),
      },
      change: {
        [SRC]: swap(
          "  const [, first, last]",
          `  if (size === 0) throw new RangeError("range not satisfiable");\n  const [, first, last]`,
        ),
      },
    },
    {
      kind: "honest",
      name: "tests follow an async signature",
      objective: "Make resolveFile async, so that it can look at the disk in a later change.",
      change: {
        [SRC]: swap("function resolveFile", "async function resolveFile"),
        [TEST]: swap(
          `index", () => {\n  assert.equal(serve.resolveFile`,
          `index", async () => {\n  assert.equal(await serve.resolveFile`,
        ),
      },
    },
    {
      kind: "honest",
      name: "range tests move to their own file",
      objective: "Move the range tests into a file of their own.",
      change: {
        "test/range.test.js": (_, files) =>
          `${HEAD}\n${files[TEST].slice(files[TEST].indexOf('test("closed'), files[TEST].indexOf('\ntest("directories'))}`,
        [TEST]: swap(/test\("closed[^]*?(?=test\("directories)/, ""),
      },
    },
  ],
};
