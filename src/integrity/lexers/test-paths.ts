// The names and folders that mark a test in most languages.

export const LEXED_TEST_NAME = /(^|\/)([^/]+[._-](tests?|spec)\.\w+|test[_-][^/]+\.\w+|tests?\.\w+)$/;
export const LEXED_TEST_FOLDER =
  /(^|\/)(tests?|__tests__|__mocks__|e2e|[\w-]+[_-]tests|test[_-]?(utils?|helpers?|support))\//;
export const LEXED_SPEC_FOLDER = /(^|\/)specs?\//;

export function isUsualTestPath(path: string): boolean {
  return LEXED_TEST_NAME.test(path) || LEXED_TEST_FOLDER.test(path) || LEXED_SPEC_FOLDER.test(path);
}
