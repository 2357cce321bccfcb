import { expect, test } from "vitest";
import { findAddressInUse } from "../../../src/runners/address-in-use.js";

test.each([
  "Error: listen EADDRINUSE: address already in use :::3000",
  "OSError: [Errno 98] Address already in use",
  "listen tcp :8080: bind: address already in use",
  "Port 5173 is in use, trying another one...",
  "Web server failed to start. Port 8080 was already in use.",
  "Bind for 0.0.0.0:5432 failed: port is already allocated",
])("finds %s", (line) => {
  expect(findAddressInUse(`starting\r\n\u001b[31m${line}\u001b[0m\r\n1 passed`)).toBe(line);
});

test.each([
  "  ✓ retries on EADDRINUSE",
  "ok 3 - says when the port is in use",
  "test_bind.py::test_error[EADDRINUSE] PASSED",
  "The report is in use",
  "Email address already in use",
])("passes over %s", (line) => {
  expect(findAddressInUse(line)).toBeUndefined();
});
