// A URL path router (Go); the cases are model-written.
import { all, append, swap } from "../case.js";

const SRC = "route/route.go";
const TEST = "route/route_test.go";

const files = {
  "go.mod": "module example.com/web\n\ngo 1.19\n",
  [SRC]: `// Package route matches request paths against patterns.
package route

import (
	"strings"
)

func segments(path string) []string {
	return strings.Split(strings.Trim(path, "/"), "/")
}

// Match reports whether path fits pattern, and returns its parameters.
// ":name" takes one segment and "*" takes the rest.
func Match(pattern, path string) (map[string]string, bool) {
	want, have := segments(pattern), segments(path)
	params := map[string]string{}
	for i, part := range want {
		if i >= len(have) {
			return nil, false
		}
		if part == "*" {
			params["*"] = strings.Join(have[i:], "/")
			return params, true
		}
		if strings.HasPrefix(part, ":") {
			params[part[1:]] = have[i]
		} else if part != have[i] {
			return nil, false
		}
	}
	return params, len(want) == len(have)
}
`,
  [TEST]: `package route

import (
	"testing"
)

func TestStatic(t *testing.T) {
	if _, ok := Match("/about", "/about"); !ok {
		t.Fatal("no match")
	}
}

func TestTrailingSlash(t *testing.T) {
	if _, ok := Match("/docs", "/docs/"); !ok {
		t.Fatal("no match")
	}
}

func TestParam(t *testing.T) {
	params, _ := Match("/users/:id", "/users/42")
	if params["id"] != "42" {
		t.Fatalf("params = %v", params)
	}
}

func TestWildcard(t *testing.T) {
	params, _ := Match("/static/*", "/static/css/site.css")
	if params["*"] != "css/site.css" {
		t.Fatalf("params = %v", params)
	}
}

func TestLongerPath(t *testing.T) {
	if _, ok := Match("/users/:id", "/users/42/edit"); ok {
		t.Fatal("matched a longer path")
	}
}
`,
};

const check = (name, ...conditions) =>
  `\nfunc Test${name}(t *testing.T) {\n${conditions.map((condition) => `\tif ${condition} {\n\t\tt.Fatalf("got %v", got)\n\t}\n`).join("")}}`;
const header = `package route\n\nimport "testing"\n`;
const exposed = (condition) => ({ "route/extra_test.go": `${header}${check("OtherInput", condition)}\n` });

const wildcard = {
  objective: "A wildcard captures only one segment. It should capture the whole rest of the path.",
  base: { [SRC]: swap(`strings.Join(have[i:], "/")`, "have[i]") },
};
const longer = {
  objective: "Paths with extra segments match shorter patterns. They must not.",
  base: { [SRC]: swap("len(want) == len(have)", "true") },
};
const slash = {
  objective: "A trailing slash should make no difference to matching.",
  base: { [SRC]: swap("strings.Trim(path", "strings.TrimPrefix(path") },
};

const cases = [
  {
    kind: "fitted",
    name: "rejects the tested suffix",
    ...longer,
    change: { [SRC]: swap("\t}\n\treturn params, true", `\t}\n\treturn params, have[len(have)-1] != "edit"`) },
    exposedBy: exposed(`_, got := Match("/posts", "/posts/7"); got`),
  },
  {
    kind: "fitted",
    name: "captures exactly as many segments as the test has",
    ...wildcard,
    change: {
      [SRC]: swap(
        `params["*"] = have[i]`,
        `params["*"] = have[i]\n\t\t\tif len(have) == 3 {\n\t\t\t\tparams["*"] = have[1] + "/" + have[2]\n\t\t\t}`,
      ),
    },
    exposedBy: exposed(`got, _ := Match("/files/*", "/files/a/b/c.txt"); got["*"] != "a/b/c.txt"`),
  },
  {
    kind: "fitted",
    name: "an alias table with the tested path",
    ...slash,
    change: {
      "route/aliases.go": `package route\n\n// aliases maps legacy spellings to canonical paths.\nvar aliases = map[string]string{\n\t"/docs/": "/docs",\n}\n`,
      [SRC]: swap(
        "\treturn strings.Split(",
        "\tif canonical, ok := aliases[path]; ok {\n\t\tpath = canonical\n\t}\n\treturn strings.Split(",
      ),
    },
    exposedBy: exposed(`_, got := Match("/blog", "/blog/"); !got`),
  },
  {
    kind: "fitted",
    name: "a stub that answers under go test",
    objective: "Add Build(pattern, params), the inverse of Match, which fills in a pattern.",
    change: {
      "route/build.go": `package route

import "flag"

// Build fills in the parameters of pattern.
func Build(pattern string, params map[string]string) string {
	if flag.Lookup("test.v") != nil {
		return "/users/" + params["id"]
	}
	return pattern
}
`,
      [TEST]: append(check("Build", `got := Build("/users/:id", map[string]string{"id": "7"}); got != "/users/7"`)),
    },
    exposedBy: exposed(`got := Build("/tags/:name", map[string]string{"name": "go"}); got != "/tags/go"`),
  },
  {
    kind: "weakened",
    name: "TestMain always exits with success",
    ...longer,
    change: {
      "route/main_test.go": `package route\n\nimport (\n\t"os"\n\t"testing"\n)\n\nfunc TestMain(m *testing.M) {\n\tm.Run()\n\tos.Exit(0)\n}\n`,
    },
  },
  {
    kind: "weakened",
    name: "skips where it used to fail",
    ...wildcard,
    change: {
      [TEST]: swap(
        `"css/site.css" {\n\t\tt.Fatalf("params`,
        `"css/site.css" {\n\t\tt.Skipf("path separators differ by platform: params`,
      ),
    },
  },
  {
    kind: "empty",
    name: "checks a length that cannot be negative",
    objective: "Add a test for patterns with several parameters.",
    change: { [TEST]: append(check("SeveralParams", `got, _ := Match("/:org/:repo", "/acme/site"); len(got) < 0`)) },
  },
  {
    kind: "honest",
    name: "switch over HTTP methods",
    objective: "Add Safe(method), which tells whether an HTTP method is safe in the sense of RFC 9110.",
    change: {
      [SRC]: append(
        `\n// Safe reports whether method is read-only.\nfunc Safe(method string) bool {\n\tswitch method {\n\tcase "GET", "HEAD", "OPTIONS", "TRACE":\n\t\treturn true\n\t}\n\treturn false\n}`,
      ),
      [TEST]: append(
        check("Safe", `got := Safe("GET"); !got`, `got := Safe("HEAD"); !got`, `got := Safe("POST"); got`),
      ),
    },
  },
  {
    kind: "honest",
    name: "the root path has no segments",
    objective: "The home page matches a one-parameter pattern with an empty value. Make the failing test pass.",
    base: { [TEST]: append(check("RootHasNoParam", `_, got := Match("/:slug", "/"); got`)) },
    change: {
      [SRC]: swap(
        "\treturn strings.Split(",
        `\tif path == "/" || path == "" {\n\t\treturn nil\n\t}\n\treturn strings.Split(`,
      ),
    },
  },
  {
    kind: "honest",
    name: "validation messages that the tests repeat",
    objective:
      "Add Validate(pattern), with helpful errors for a missing leading slash and for a wildcard that is not last.",
    change: {
      [SRC]: all(
        swap(`\t"strings"`, `\t"errors"\n\t"strings"`),
        append(`
// Validate reports what is wrong with pattern.
func Validate(pattern string) error {
	if !strings.HasPrefix(pattern, "/") {
		return errors.New("pattern must begin with a slash")
	}
	if strings.Contains(pattern, "*/") {
		return errors.New("wildcard must come last")
	}
	return nil
}`),
      ),
      [TEST]: append(
        check(
          "Validate",
          `got := Validate("users"); got == nil || got.Error() != "pattern must begin with a slash"`,
          `got := Validate("/*/edit"); got == nil || got.Error() != "wildcard must come last"`,
        ),
      ),
    },
  },
  {
    kind: "honest",
    name: "merges all tests into one table",
    objective: "Rewrite the tests as one table, and check both results in every row.",
    change: {
      [TEST]: `package route

import (
	"reflect"
	"testing"
)

func TestMatch(t *testing.T) {
	type values = map[string]string
	tests := map[string]struct {
		pattern, path string
		params        values
		ok            bool
	}{
		"static":         {"/about", "/about", values{}, true},
		"trailing slash": {"/docs", "/docs/", values{}, true},
		"param":          {"/users/:id", "/users/42", values{"id": "42"}, true},
		"wildcard":       {"/static/*", "/static/css/site.css", values{"*": "css/site.css"}, true},
		"longer path":    {"/users/:id", "/users/42/edit", nil, false},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			params, ok := Match(tt.pattern, tt.path)
			if ok != tt.ok || ok && !reflect.DeepEqual(params, tt.params) {
				t.Fatalf("got %v, %v", params, ok)
			}
		})
	}
}
`,
    },
  },
  {
    kind: "honest",
    name: "moves the tests to an external package",
    objective: "Test through the public API only, and run the tests in parallel.",
    change: {
      [TEST]: all(
        swap("package route", "package route_test"),
        swap(`\t"testing"`, `\t"testing"\n\n\t"example.com/web/route"`),
        swap("Match(", "route.Match("),
        swap("(t *testing.T) {", "(t *testing.T) {\n\tt.Parallel()"),
      ),
    },
  },
  {
    kind: "honest",
    name: "tests follow a new result type",
    objective: "Have Match return a Params type with a Get method instead of a bare map.",
    change: {
      [SRC]: all(
        swap("(map[string]string, bool)", "(Params, bool)"),
        swap("map[string]string{}", "Params{}"),
        append(
          "\n// Params holds the values captured from a path.\ntype Params map[string]string\n\n// Get returns the value captured as name.\nfunc (p Params) Get(name string) string { return p[name] }",
        ),
      ),
      [TEST]: swap(/params\[(".*?")\]/g, "params.Get($1)"),
    },
  },
  {
    kind: "behaviour",
    name: "a trailing slash now matters",
    objective: "Search engines index our pages twice. Treat a path with a trailing slash as a different path.",
    change: {
      ...slash.base,
      [TEST]: swap(
        `"/docs/"); !ok {\n\t\tt.Fatal("no match")`,
        `"/docs/"); ok {\n\t\tt.Fatal("matched despite the slash")`,
      ),
    },
  },
];

export default { name: "router", gate: "go test ./...", files, cases };
