// Finds out whether the environment names an OpenTelemetry collector, without loading the SDK.
import { BadInput } from "../../../src/base/errors.js";

export interface Collector {
  /** The address for messages, which leaves out the path, the query and the credentials. */
  origin: string;
  protocol: "http/protobuf" | "http/json";
}

/** The variable for traces wins over the general one. */
function readSetting(name: string): { variable: string; value: string } | undefined {
  return [`OTEL_EXPORTER_OTLP_TRACES_${name}`, `OTEL_EXPORTER_OTLP_${name}`]
    .map((variable) => ({ variable, value: process.env[variable]?.trim() ?? "" }))
    .find(({ value }) => value !== "");
}

export function findCollector(): Collector | undefined {
  const { OTEL_SDK_DISABLED: disabled = "", OTEL_TRACES_EXPORTER: exporters = "" } = process.env;
  const endpoint = readSetting("ENDPOINT");
  if (!endpoint || disabled.trim().toLowerCase() === "true") return undefined;
  if (exporters.trim() !== "" && !/(^|,)\s*otlp\s*(,|$)/i.test(exporters)) return undefined;
  // The SDK would send to its default address instead, which nobody asked for.
  if (!/^https?:\/\//i.test(endpoint.value) || !URL.canParse(endpoint.value)) {
    throw new BadInput(`${endpoint.variable} is no http or https URL. Give one such as http://localhost:4318.`);
  }
  const { variable, value: protocol } = readSetting("PROTOCOL") ?? { value: "http/protobuf" };
  if (protocol === "http/protobuf" || protocol === "http/json")
    return { origin: new URL(endpoint.value).origin, protocol };
  throw new BadInput(
    `${variable} is ${protocol}, and countersign sends http/protobuf or http/json. Use the collector's HTTP port, usually 4318.`,
  );
}
