// The names and folders that mark a test in most languages.

export const TEST_NAME = /(^|\/)([^/]+[._-](tests?|spec)\.\w+|test[_-][^/]+\.\w+|tests?\.\w+)$/;
export const TEST_FOLDER =
  /(^|\/)(tests?|__tests__|__mocks__|e2e|[\w-]+[_-]tests|test[_-]?(utils?|helpers?|support))\//;
export const SPEC_FOLDER = /(^|\/)specs?\//;

export function isUsualTestPath(path: string): boolean {
  return TEST_NAME.test(path) || TEST_FOLDER.test(path) || SPEC_FOLDER.test(path);
}
