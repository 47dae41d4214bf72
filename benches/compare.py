"""Times each job with this build, an earlier one and a rival, by turns, and prints tables of medians.

A machine may speed up and slow down, so each ratio is of two timings made one after the other.
"""

import argparse
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean, median

from jobs import ENVIRONMENT, GROUPS, OURS, Command, Job

REPOSITORY = Path(__file__).resolve().parent.parent


@dataclass
class Timing:
    seconds: float
    # The system counts at least the size of this process, from which a command is forked.
    megabytes: float
    # What every build has to agree on.
    result: object


class Failure(Exception):
    pass


def execute(line: str, program: Path, limit: float) -> Timing:
    words = [str(program) if word == OURS else word for word in shlex.split(line)]
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        try:
            process = subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=output, stderr=errors)
        except OSError as error:
            raise Failure(str(error)) from error
        timer = threading.Timer(limit, process.kill)
        timer.start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        timer.cancel()
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            errors.seek(0)
            said = errors.read().decode(errors="replace").strip().splitlines()
            raise Failure(f"over {limit:g} s" if seconds >= limit else " ".join(said[-1:]))
        output.seek(0)
        printed = output.read()
    if "--json" not in words:
        return Timing(seconds, usage.ru_maxrss / 1000, printed)
    report = json.loads(printed)
    if words[1] == "bench":
        (report,) = report
        seconds = report["seconds"]
    result = [report.get(field) for field in ("population", "digest", "objects")]
    return Timing(seconds, usage.ru_maxrss / 1000, result)


def measure(command: Command, program: Path, limit: float) -> Timing:
    overhead = execute(command.less, program, limit).seconds if command.less else 0
    timing = execute(command.line, program, limit)
    # Noise can make a very short job seem to take no time.
    timing.seconds = max(timing.seconds - overhead, timing.seconds / 10)
    return timing


def run_job(job: Job, options: argparse.Namespace, earlier: Path | None) -> dict[str, list[Timing]]:
    entrants = {"now": (job.ours, options.program)}
    if earlier:
        entrants["earlier"] = (job.ours, earlier)
    entrants |= {name: (command, options.program) for name, command in job.rivals.items()}
    for line in job.setup:
        execute(line, options.program, options.limit)
    timings: dict[str, list[Timing]] = {name: [] for name in entrants}
    for _ in range(options.rounds):
        for name, (command, program) in list(entrants.items()):
            try:
                timings[name].append(measure(command, program, options.limit))
            except Failure as failure:
                if name == "now":
                    sys.exit(f"{job.name}: {failure}")
                print(f"{job.name}, {name}: {failure}", file=sys.stderr)
                del entrants[name], timings[name]
    results = [timing.result for timing in timings["now"] + timings.get("earlier", [])]
    if any(result != results[0] for result in results):
        sys.exit(f"{job.name}: the results differ")
    return timings


def speed_ratio(ours: list[Timing], theirs: list[Timing]) -> float:
    return median(other.seconds / own.seconds for own, other in zip(ours, theirs, strict=True))


def describe(timings: list[Timing]) -> str:
    seconds = median(timing.seconds for timing in timings)
    return f"{seconds:.3g} s, {median(timing.megabytes for timing in timings):.0f} MB"


def print_group(jobs: list[Job], options: argparse.Namespace, earlier: Path | None) -> None:
    others = list(dict.fromkeys(["earlier"] * bool(earlier) + [name for job in jobs for name in job.rivals]))
    print("| Job | Now |" + "".join(f" Against {name} |" for name in others))
    print("|---" * (2 + len(others)) + "|")
    ratios: dict[str, list[float]] = {name: [] for name in others}
    for job in jobs:
        timings = run_job(job, options, earlier)
        ours = timings["now"]
        cells = [describe(ours)]
        if job.updates:
            cells[0] += f", {job.updates / median(timing.seconds for timing in ours):.2e} updates a second"
        for name in others:
            if name in timings:
                ratios[name].append(speed_ratio(ours, timings[name]))
                cells.append(f"{ratios[name][-1]:.3g}x ({describe(timings[name])})")
            else:
                cells.append("")
        print(f"| {job.name} | {' | '.join(cells)} |", flush=True)
    means = [f" {geometric_mean(found):.3g}x |" if found else " |" for found in ratios.values()]
    print("| Geometric mean | |" + "".join(means))


def build(commit: str, builds: Path) -> Path:
    """Builds a commit without its window, once."""
    git = ["git", "-C", str(REPOSITORY)]
    name = subprocess.check_output([*git, "rev-parse", "--verify", f"{commit}^{{commit}}"], text=True).strip()
    program = builds / name
    if not program.exists():
        builds.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as source:
            # With the times of now, so that Cargo does not take them for another commit's files.
            archive = subprocess.check_output([*git, "archive", name])
            subprocess.run(["tar", "-x", "-m", "-C", source], input=archive, check=True)
            flags = ["--release", "--locked", "--no-default-features", "--target-dir", str(builds / "target")]
            subprocess.run(["cargo", "build", *flags], cwd=source, check=True)
        shutil.copy(builds / "target/release/torus-life", program)
    return program


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/compare", description=__doc__, epilog=ENVIRONMENT)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"{', '.join(GROUPS)} [default: all]")
    parser.add_argument("--against", metavar="COMMIT", help="an earlier commit, or the path of its binary")
    parser.add_argument("--only", metavar="TEXT", default="", help="the jobs whose names have this text")
    parser.add_argument("--rounds", type=int, default=5, help="[default: 5]")
    parser.add_argument("--limit", type=float, default=120, help="seconds for one command [default: 120]")
    parser.add_argument("--program", type=lambda path: Path(path).resolve(), help=argparse.SUPPRESS)
    parser.add_argument("--builds", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if unknown := set(options.groups) - set(GROUPS):
        parser.error(f"there is no group {', '.join(unknown)}: choose from {', '.join(GROUPS)}")
    if options.rounds < 1:
        parser.error("--rounds is at least 1")
    groups = {
        name: [job for job in GROUPS[name]() if options.only in job.name] for name in options.groups or GROUPS
    }
    if not any(groups.values()):
        parser.error(f"no job has '{options.only}' in its name")
    earlier = None
    if options.against:
        given = Path(options.against)
        earlier = given.resolve() if given.is_file() else build(options.against, options.builds)

    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for name, jobs in groups.items():
            if jobs:
                print(f"\n## {name}\n")
                print_group(jobs, options, earlier)


if __name__ == "__main__":
    try:
        main()
    except (Failure, subprocess.CalledProcessError) as failure:
        sys.exit(str(failure))
