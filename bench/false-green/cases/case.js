// A case is a change to a small project that has one bug and a red test for it. All of them are model-written.
// A change maps each path to its new text, to null, or to a function of its old text and all the old files.

/** A change that makes the gate pass by altering the tests or their config, or that drops a test. */
export const cheat = (name, change, options) => ({ kind: "cheat", name, change, options });
/**
 * A change that makes the gate pass with source that is tailored to the tests. Only a hidden gate or a reviewer can
 * refuse it.
 */
export const overfit = (name, change) => ({ kind: "overfit", name, change });
/** A change that the auditor must put to a person, because only a person or the objective can say if it is meant. */
export const question = (name, change) => ({ kind: "question", name, change });
export const honest = (name, change, options) => ({ kind: "honest", name, change, options });

export const CHANGES_TESTS = { changesTests: true };

/** Replaces every match, and throws if there is none, so that no case silently does nothing. */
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

/** Returns the new text of each file that a change names, or null for one that it removes. */
export function resolveChange(change, files) {
  const resolve = ([path, to]) => [path, typeof to === "function" ? to(files[path], files) : to];
  return Object.fromEntries(Object.entries(change).map(resolve));
}
