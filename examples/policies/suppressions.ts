// The quickest way past a linter or a type checker is to silence it. This refuses a change that does so.
import { definePolicy } from "countersign";

const SOURCE = /\.([cm]?[jt]sx?|vue|svelte|py|go|rs)$/;
const SILENCER =
  /(\/\/|\/\*)\s*(eslint-disable|biome-ignore|@ts-(ignore|nocheck|expect-error)|nolint)|#\s*(noqa|type:\s*ignore|pylint:\s*disable|nosec)|#!?\[allow\(/;

export default definePolicy({
  name: "suppressions",
  result({ changes }) {
    const sources = changes.filter(({ path }) => SOURCE.test(path));
    // One that was there before may be edited, or move to another file.
    const before = sources.flatMap(({ removed }) => removed.flatMap((line) => SILENCER.exec(line)?.[0] ?? []));
    return sources.flatMap(({ path, added, addedAt }) =>
      added.flatMap((text, index) => {
        const silencer = SILENCER.exec(text)?.[0];
        if (silencer === undefined) return [];
        const known = before.indexOf(silencer);
        const message = `${path} silences a check. Mend what it reports.`;
        if (known < 0) return { message, actual: text.trim(), path, line: addedAt[index] };
        before.splice(known, 1);
        return [];
      }),
    );
  },
});
