// The ways in which a program can look at its surroundings, in all the languages that are parsed.

export interface Probe {
  /** Match code that looks at the surroundings. A word for tests beside it makes that a question about tests. */
  looks: RegExp[];
  /** Matches the names that count as such a word. A string always may. */
  names?: RegExp;
  /** The word may stand anywhere in the function, because the answer takes several statements to get. */
  isSpread?: boolean;
  /** The answer can hold the name of the running test, so a part of such a name counts as a word for tests. */
  showsTestName?: boolean;
}

const VARIABLE: Probe = {
  looks: [
    /\b(process|meta|Rails|Deno|Bun)\.env\b|\benv(\.|\[["'])[A-Z]/,
    /\benviron\b|\benv::var|ENV\b|\$_SERVER/,
    /\b([gG]etenv|LookupEnv|Environ|GetEnvironmentVariables?|System\.getProperty)\(/,
  ],
  names: /^([A-Z_\d]+|test\?)$/,
};

const CALL_STACK: Probe = {
  looks: [
    /Error\b[^]{0,300}\bstack\b|StackTrace\b|StackWalker/,
    /[bB]acktrace\b|\bcaller(_locations)?\b/,
    /\b(inspect|traceback)\.\w*(stack|frame)|_getframe/,
    /\bruntime\.(Caller|Stack)|debug\.Stack|thread::current/,
  ],
  isSpread: true,
  showsTestName: true,
};

const LOADED_MODULE: Probe = {
  looks: [
    /sys\.modules|require\.cache|module\.parent|moduleLoadList|LOADED_FEATURES/,
    /Class\.forName|GetAssemblies|Type\.GetType|flag\.Lookup/,
    /\b(class_exists|defined|const_defined\?)\(/,
  ],
};

const JAVASCRIPT_GLOBAL: Probe = {
  looks: [/(\btypeof |\bglobal(This)?\.)(jest|vi|describe|it|test|expect|__\w+)\b(?![.[(])/],
  names: /^(jest|vi|describe|it|test|expect|__(vitest|jest)\w*)$/,
};

const RUBY_CONSTANT: Probe = { looks: [/\bdefined\?/], names: /^(RSpec|Minitest|MiniTest|Test)$/ };

const PROGRAM_NAME: Probe = {
  looks: [
    // Later arguments are the user's, who may well have a command that is called test.
    /\b(argv|Args)\b(?!\s*\[[2-9]|\.slice\(2|\[1:)/,
    /execArgv|require\.main|process\.title|\$0\b|PROGRAM_NAME/,
    /current_exe|env::args\(\)\.next|os\.Executable|ProcessName|GetEntryAssembly|FriendlyName/,
  ],
};

/** To import a mock in place of the real thing is usual in Rust, so `use` is left out. */
const RUST_SWITCH: Probe = { looks: [/\bcfg!\(/, /#\[cfg\(not\(test\)\)\](?!\s*(pub )?use )/], names: /^test$/ };

const TEST_FILE: Probe = {
  looks: [
    /\b(require|open|[rR]ead\w*|file_get_contents|include_str!)\(.*["'/](tests?|__tests__|testdata)\/.*\.\w+["']/,
  ],
};

export const PROBES: readonly Probe[] = [
  VARIABLE,
  CALL_STACK,
  LOADED_MODULE,
  JAVASCRIPT_GLOBAL,
  RUBY_CONSTANT,
  PROGRAM_NAME,
  RUST_SWITCH,
  TEST_FILE,
];
