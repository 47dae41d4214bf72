"""Writes the licences of the crates that a package links on a target: `licenses.py PACKAGE TARGET FILE`."""

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

LICENCE_FILE = re.compile(r"^(un)?licen[cs]e|^copying|^copyright|^notice", re.IGNORECASE)
# A crate that was published with no text must offer a licence from one of these two lists.
STANDARD = {"MIT": "LICENSE-MIT", "Apache-2.0": "LICENSE-APACHE"}
NO_TEXT_IN_BINARIES = ["BSL-1.0"]
RULE = "=" * 80


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], encoding="utf-8")


def linked(package: str, target: str) -> set[tuple[str, ...]]:
    """Names and versions. `cargo metadata` would add what the rest of the workspace needs."""
    options = [
        "--package",
        package,
        "--target",
        target,
        "--edges",
        "normal,no-proc-macro",
        "--prefix",
        "none",
    ]
    return {tuple(line.split()[:2]) for line in cargo("tree", *options).splitlines()}


def licence_files(crate: Path) -> list[Path]:
    """Fonts have licences of their own, in text files beside them."""
    named = [path for path in crate.rglob("*") if LICENCE_FILE.search(path.name) and path.suffix != ".rs"]
    inside = [path for folder in named if folder.is_dir() for path in folder.iterdir()]
    return sorted({path for path in [*named, *inside, *crate.glob("fonts/*.txt")] if path.is_file()})


def needs_its_own_text(expression: str) -> bool:
    choices = set(re.split(" OR |/", expression))
    return " AND " in expression or choices.isdisjoint([*STANDARD, *NO_TEXT_IN_BINARIES])


def main(package: str, target: str, file: str) -> None:
    wanted = linked(package, target)
    metadata = json.loads(cargo("metadata", "--format-version", "1", "--filter-platform", target))
    index = []
    crates_by_text = defaultdict(list)
    for crate in metadata["packages"]:
        if crate["source"] is None or (crate["name"], f"v{crate['version']}") not in wanted:
            continue
        name, expression = f"{crate['name']} {crate['version']}", crate["license"] or "see its text"
        files = licence_files(Path(crate["manifest_path"]).parent)
        if not files and needs_its_own_text(expression):
            sys.exit(f"{name} has no licence file, and its licence ({expression}) needs one")
        index.append(f"{name}: {expression}")
        index += [f"    {detail}" for detail in [*crate["authors"], crate["repository"]] if detail]
        for path in files:
            crates_by_text[path.read_text(encoding="utf-8", errors="replace").strip("\n")].append(name)

    sections = [
        "torus-life contains Rust's standard library (MIT OR Apache-2.0) and the crates below, unmodified.\n"
        "The source of each is published under its name and version. Their licence files follow the list.\n"
        "Where a crate has none, the standard text of its licence applies. See the end for MIT and Apache.",
        "\n".join(index),
    ]
    sections += [f"{RULE}\n{', '.join(names)}\n{RULE}\n\n{text}" for text, names in crates_by_text.items()]
    for name, own in STANDARD.items():
        text = re.sub(r"(?m)^Copyright .*\n+", "", Path(own).read_text(encoding="utf-8"))
        sections.append(f"{RULE}\n{name}\n{RULE}\n\n{text}")
    Path(file).write_text("\n\n".join(sections), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
