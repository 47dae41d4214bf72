"""Runs each Python example as a script. A comment after `print(...)` is what it has to print."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
PAGES = ["README.md", "docs/python.md", "crates/python/README.md"]


def examples_on(page):
    return re.findall(r"^```python\n(.*?)^```", (ROOT / page).read_text(), re.DOTALL | re.MULTILINE)


def test_every_page_has_examples():
    assert all(examples_on(page) for page in PAGES)


@pytest.mark.parametrize(
    "code",
    [
        pytest.param(code, id=f"{page}-{number}")
        for page in PAGES
        for number, code in enumerate(examples_on(page), 1)
        # That one needs Slurm.
        if "SLURMCluster" not in code
    ],
)
def test_an_example_prints_what_it_says(code, tmp_path):
    (tmp_path / "example.py").write_text(code)
    run = subprocess.run([sys.executable, "example.py"], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert run.stdout.splitlines() == re.findall(r"print\(.*\)  # (.*)", code)
