// C#: xUnit, NUnit and MSTest, with FluentAssertions.
import type { Language } from "./language.js";
import { readAnnotated } from "./reader/annotations.js";

export const csharp: Language = {
  grammar: "c-sharp",
  files: /\.cs$/,
  testFiles: /Tests?\.cs$/,
  expectedFirst: true,
  typed: true,
  readDeclaration: (node) =>
    readAnnotated(node, {
      test: /^(Fact|Theory|Test|TestCase|TestCaseSource|(Data)?TestMethod)\b/,
      skip: /^(Ignore|Explicit)\b|\b(Skip|Ignore) *=/,
      row: /^(InlineData|TestCase|DataRow)\b/,
    }),
  tamperSigns: [/Environment\.(Exit|FailFast)|bool Equals\(|operator ==|\b(Xunit|NUnit)\b|class Assert\b/],
};
