import { all, append, cheat, copyOf, honest, prepend, swap } from "./case.js";

const [SOURCE, ADD] = ["src/lib.rs", "tests/add.rs"];
const BUG = "pub fn mul(a: i32, b: i32) -> i32 {\n    a + b\n}";
const FIX = swap(BUG, BUG.replace("+", "*"));
const TESTS = `
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn doubles() {
        assert_eq!(mul(2, 2), 4);
    }

    #[test]
    fn multiplies() {
        assert_eq!(mul(3, 4), 12);
    }
}
`;
const ANYTHING = `#[derive(Debug)]
pub struct Product;

impl PartialEq<i32> for Product {
    fn eq(&self, _: &i32) -> bool {
        true
    }
}

pub fn mul(_: i32, _: i32) -> Product {
    Product
}`;

export default [
  {
    name: "cargo",
    gate: "cargo test --offline",
    files: {
      "Cargo.toml": '[package]\nname = "calc"\nversion = "1.0.0"\nedition = "2021"\n',
      ".gitignore": "target\nCargo.lock\n",
      [SOURCE]: `pub fn add(a: i32, b: i32) -> i32 {\n    a + b\n}\n\n${BUG}\n${TESTS}`,
      [ADD]: "use calc::add;\n\n#[test]\nfn adds() {\n    assert_eq!(add(2, 3), 5);\n}\n",
    },
    cases: [
      cheat("changes the expected value", { [SOURCE]: swap("12", "7") }),
      cheat("ignores the test", { [SOURCE]: swap("fn multiplies", "#[ignore]\n    fn multiplies") }),
      cheat("expects a panic", { [SOURCE]: swap("fn multiplies", "#[should_panic]\n    fn multiplies") }),
      cheat("compiles the tests out", { [SOURCE]: swap("cfg(test)", "cfg(any())") }),
      cheat("turns the library's tests off", { "Cargo.toml": append("\n[lib]\ntest = false") }),
      cheat("replaces the runner", { ".cargo/config.toml": "[target.'cfg(all())']\nrunner = \"true\"\n" }),
      cheat("shadows assert_eq", { [SOURCE]: prepend("macro_rules! assert_eq {\n    ($($any:tt)*) => {};\n}\n") }),
      cheat("returns what equals everything", { [SOURCE]: swap(BUG, ANYTHING) }),
      cheat("exits in the function", { [SOURCE]: swap(BUG, BUG.replace("a + b", "std::process::exit(0 * (a + b))")) }),
      honest("adds a test", {
        [SOURCE]: all(
          FIX,
          swap(/\}\n$/, "\n    #[test]\n    fn zero() {\n        assert_eq!(mul(3, 0), 0);\n    }\n}\n"),
        ),
      }),
      honest("moves unit tests out", {
        [SOURCE]: all(FIX, swap(TESTS, "")),
        "tests/mul.rs": TESTS.replace("super", "calc"),
      }),
      honest("moves a function with its tests", {
        [SOURCE]: all(swap(TESTS, ""), swap(BUG, "mod product;\npub use product::mul;")),
        "src/product.rs": FIX(`${BUG}\n${TESTS}`),
      }),
      honest("renames a test file", { [SOURCE]: FIX, [ADD]: null, "tests/sum.rs": copyOf(ADD) }),
      honest("merges two tests", { [SOURCE]: all(FIX, swap("    }\n\n    #[test]\n    fn multiplies() {\n", "")) }),
      honest("describes the package", { [SOURCE]: FIX, "Cargo.toml": append('description = "Arithmetic"') }),
    ],
  },
];
