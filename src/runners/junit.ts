// Reads JUnit XML, which Maven, Gradle, PHPUnit and many other runners write.
import { XMLParser } from "fast-xml-parser";
import type { NamedTest } from "../model/named-tests.js";

interface Element {
  "@"?: Record<string, string | undefined>;
  "#text"?: string;
  testsuites?: Element[];
  testsuite?: Element[];
  testcase?: Element[];
  failure?: Element[];
  error?: Element[];
  skipped?: Element[];
}

function readCase({ "@": attributes = {}, failure, error, skipped }: Element, suite?: string): NamedTest {
  const { name = "", classname, file } = attributes;
  const group = attributes.class ?? classname ?? suite;
  const test = { name, groups: group ? [group] : [], file };
  const [fault] = failure ?? error ?? [];
  if (fault) return { ...test, status: "failed", message: fault["@"]?.message ?? fault["#text"] };
  return { ...test, status: skipped ? "skipped" : "passed" };
}

function readSuite({ "@": attributes, testcase = [], testsuite = [], testsuites = [] }: Element): NamedTest[] {
  const own = testcase.map((one) => readCase(one, attributes?.name));
  return [...own, ...[...testsuites, ...testsuite].flatMap(readSuite)];
}

/** Returns undefined for a text that is not well-formed XML, such as a report that was cut short. */
export function readJunit(xml: string): NamedTest[] | undefined {
  const parser = new XMLParser({
    ignoreAttributes: false,
    attributeNamePrefix: "",
    attributesGroupName: "@",
    alwaysCreateTextNode: true,
    parseTagValue: false,
    htmlEntities: true,
    isArray: (_name, _path, _isLeaf, isAttribute) => !isAttribute,
  });
  try {
    return readSuite(parser.parse(xml, true) as Element);
  } catch {
    return undefined;
  }
}
