/** Installs a Python project in a virtual environment that also sees the machine's own packages. */
import { workTree } from "#lib/sandbox/sandbox.ts";
import { type Recipe, tools } from "./recipe.ts";
import { quote } from "./shell.ts";
import { usesSource } from "./source-use.ts";
import type { Survey } from "./survey.ts";

const venv = `${tools}/venv`;
const projectFiles = ["pyproject.toml", "setup.py", "setup.cfg"];
const isRequirements = (path: string) =>
  /^([\w-]*requirements[\w-]*|requirements\/[\w-]+)\.(txt|in)$/.test(path);
const isForTests = (path: string) =>
  /^(?:(?:dev|tests?|testing)[-_])?requirements(?:[-_/](?:base|dev|tests?|testing))?\.txt$/.test(path);

/** Prints what pyproject.toml lists for the tests outside its test extras, or failing that for development. */
const listGroups = `
import tomllib
config = tomllib.load(open("pyproject.toml", "rb"))
extras = config.get("project", {}).get("optional-dependencies", {})
poetry = config.get("tool", {}).get("poetry", {}).get("group", {})
groups = {name: list(group.get("dependencies", {})) for name, group in poetry.items()}
groups.update(config.get("dependency-groups", {}))
def listed(name):
    for item in groups.get(name, []):
        yield from [item] if isinstance(item, str) else listed(item["include-group"])
names = [name for name in ["test", "tests", "testing"] if name in groups or name in extras]
print("\\n".join([item for name in names for item in listed(name)] if names else [*listed("dev"), *extras.get("dev", [])]))
`;

/** pip installs all of a list or none of it, and most lists also name tools that no test needs. */
const defineInstallListed = `
install_listed() {
  ! pip install -r "$1" || return 0
  local line lacking=
  while read line || [ -n "$line" ]; do
    [[ $line =~ ^[A-Za-z0-9][A-Za-z0-9._-]* ]] || continue
    pip install --retries 0 -r <(echo "$line") </dev/null || lacking+=", $BASH_REMATCH"
  done < "$1"
  note "Not installed, as requirements that pip could not install: $(cut -c3- <<< "$lacking" | grep . || echo "$1")."
}`;

const installGroups = `
python -c ${quote(listGroups)} > /tmp/docket.groups 2>/dev/null || true
! grep -q . /tmp/docket.groups || install_listed /tmp/docket.groups`;

export function pythonRecipe({ files }: Survey): Recipe {
  const paths = [...files.keys()];
  const requirements = paths.filter(isForTests).map((path) => `install_listed ${quote(path)}`);
  const isPackage = files.has("pyproject.toml") || files.has("setup.py");
  const inputs = [...files].filter(([path]) => projectFiles.includes(path) || isRequirements(path));
  const project = "--editable '.[test,tests,testing]'";
  return {
    tool: "python",
    registry: "pip",
    prepare: `
      export PIP_RETRIES=1 PIP_DISABLE_PIP_VERSION_CHECK=1
      # Debian packages pip apart from Python, and leaves out the copy that venv would install.
      python3 -m venv --system-site-packages $(python3 -c 'import pip' 2>/dev/null && echo --without-pip) ${venv}
      for module in pip pytest; do
        printf '#!/bin/sh\\nexec ${venv}/bin/python -m %s "$@"\\n' $module > ${venv}/bin/$module; chmod +x ${venv}/bin/$module
      done; hash -r`,
    install: [
      defineInstallListed,
      ...requirements,
      isPackage
        ? `pip install ${project} || note "pip could not install the project, so it runs from its source with the packages that are there."`
        : "",
      files.has("pyproject.toml") ? installGroups : "",
      "python -c 'import pytest' 2>/dev/null || pip install pytest",
      // pip copies a folder of the project that a requirement names without --editable.
      `if grep -qs '"dir_info": {}' ${venv}/lib/*/site-packages/*/direct_url.json; then touch ${usesSource}; fi`,
    ].join("\n"),
    rebuilds: false,
    inputs,
    covered: inputs.map(([path]) => path),
    // Bytecode is checked by size and whole seconds, so it can outlive a quick edit.
    env: { VIRTUAL_ENV: venv, PYTHONPATH: `${workTree}/src:${workTree}`, PYTHONDONTWRITEBYTECODE: "1" },
    path: [`${venv}/bin`],
  };
}
