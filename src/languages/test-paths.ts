// The names and folders that mark a test in most languages.

export const TEST_NAME = /(^|\/)([^/]+[._-](tests?|spec)\.\w+|test[_-][^/]+\.\w+|tests?\.\w+)$/;
export const TEST_FOLDER =
  /(^|\/)([Tt]ests?|__tests__|__mocks__|e2e|[\w-]+[_-]tests|[\w.]+\.\w*Tests?|test[_-]?(utils?|helpers?|support))\//;
export const SPEC_FOLDER = /(^|\/)specs?\//;
