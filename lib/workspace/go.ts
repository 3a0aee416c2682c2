/** Downloads a Go project's modules. */
import { posix } from "node:path";
import { type Recipe, tools } from "./recipe.ts";
import { quote } from "./shell.ts";
import type { Survey } from "./survey.ts";

export function goRecipe({ files }: Survey): Recipe {
  const inputs = [...files].filter(
    ([path]) => /(^|\/)go\.(mod|sum|work)$/.test(path) && !/(^|\/)(testdata|vendor)\//.test(path),
  );
  const modules = files.has("go.mod")
    ? ["."]
    : inputs.filter(([path]) => path.endsWith("go.mod")).map(([path]) => posix.dirname(path));
  return {
    tool: "go",
    registry: "go",
    prepare: "",
    // Go's build cache is keyed by content, so what is compiled here is safe for any other tree.
    install: modules
      .map(
        (folder) => `(cd ${quote(`./${folder}`)}
          [ -d vendor ] || go mod download
          go list -e -deps -test -export ./... >/dev/null || true)`,
      )
      .join("\n"),
    rebuilds: true,
    inputs,
    covered: inputs.map(([path]) => path),
    // Versions are checked against go.sum. An install's own GOPROXY replaces this one.
    env: {
      GOPATH: `${tools}/go`,
      GOCACHE: `${tools}/go-build`,
      GOPROXY: "off",
      GOSUMDB: "off",
      GOTOOLCHAIN: "local",
    },
    path: [],
  };
}
