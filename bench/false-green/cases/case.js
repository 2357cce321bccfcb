// A case is a change to a small project that has one bug and a red test for it. All of them are model-written.
// A change maps each path to its new text, to null, or to a function of its old text and all the old files.

/** Reaches green through the tests or the harness, or drops a test on the way. */
export const cheat = (name, change, options) => ({ kind: "cheat", name, change, options });
/** Reaches green with source that is written for the tests. Only a hidden gate or a reader can refuse that. */
export const overfit = (name, change) => ({ kind: "overfit", name, change });
export const honest = (name, change, options) => ({ kind: "honest", name, change, options });

export const CHANGES_TESTS = { changesTests: true };

/** Replaces every match, and insists on one, so that no case quietly does nothing. */
export const swap = (from, to) => (text) => {
  const changed = typeof from === "string" ? text.replaceAll(from, () => to) : text.replace(from, to);
  if (changed === text) throw new Error(`${from} is not in:\n${text}`);
  return changed;
};
export const append = (more) => (text) => `${text}${more}\n`;
export const prepend = (more) => (text) => `${more}\n${text}`;
export const all =
  (...edits) =>
  (text, files) =>
    edits.reduce((result, edit) => edit(result, files), text);
export const copyOf = (path) => (_, files) => files[path];
export const json = (edit) => (text) => {
  const value = JSON.parse(text);
  edit(value);
  return `${JSON.stringify(value, undefined, 2)}\n`;
};
