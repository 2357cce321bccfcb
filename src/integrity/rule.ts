export const RULE = "test-integrity";
export const WAY_OUT = "Only a task with changes_tests may do otherwise.";
