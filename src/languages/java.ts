// Java: JUnit and TestNG, with AssertJ and Hamcrest.
import type { Language } from "./language.js";
import { readAnnotated } from "./reader/annotations.js";

export const java: Language = {
  grammar: "java",
  files: /\.java$/,
  testFiles: /(^|\/)src\/\w+Test\/|^(?!.*src\/main\/).*(Tests?|IT)\.java$/,
  expectedFirst: true,
  typed: true,
  readDeclaration: (node) =>
    readAnnotated(node, {
      test: /^(Test|ParameterizedTest|RepeatedTest|TestFactory)\b/,
      skip: /^(Disabled|Enabled|Ignore)|\benabled *= *false/,
      table: /^(Csv|Value|Method)Source\b/,
    }),
  tamperSigns: [/System\.exit|\.halt\(|addShutdownHook|boolean equals\(|\borg\.(junit|testng)\b/],
};
