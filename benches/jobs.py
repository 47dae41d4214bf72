"""The jobs that `scripts/compare` times."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from shlex import quote

ENVIRONMENT = """In the environment, BGOLLY may name another bgolly than Debian's, APGLUXE an apgsearch
that was built for b3s23/C1, and TREES more files for the group tables, as PATH names folders."""

# Stands for the build that is being measured.
OURS = "torus-life"
BGOLLY = quote(os.environ.get("BGOLLY", "bgolly"))
GOLLY = Path("/usr/share/golly")

LIFE_LIKE = {
    "Life": "B3/S23",
    "HighLife": "B36/S23",
    "Day & Night": "B3678/S34678",
    "2x2": "B36/S125",
    "Move": "B368/S245",
    "Flock": "B3/S12",
}
ISOTROPIC = {
    "tlife": "B3/S2-i34q",
    "Just Friends": "B2-a/S12",
    "Salad": "B2i34c/S2-i3",
    "LeapLife": "B2n3/S23-q",
    "Snowflakes": "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e",
}
# Each letter of each count is in it or not by the toss of a coin.
RANDOM_ISOTROPIC = "B2cik3aejqy4ackrtwz5eijn6ck7e/S01e2aen3cikr4eijnqy5ackqry6ain7c"
# Bosco's rule, scaled up.
RANGE_50 = "R50,C0,M1,S2866..4890,B2866..3794,NM"


@dataclass
class Command:
    """A whole process is timed, except that `bench` gives its own seconds."""

    line: str
    # The same with nothing to do, whose time is taken off.
    less: str | None = None


@dataclass
class Job:
    name: str
    ours: Command
    rivals: dict[str, Command] = field(default_factory=dict)
    setup: list[str] = field(default_factory=list)
    updates: int = 0


def run(arguments: str) -> Command:
    return Command(f"{OURS} run {arguments} --json")


def stepping(arguments: str, generations: int) -> Command:
    return Command(run(f"{arguments} -g {generations}").line, run(f"{arguments} -g 0").line)


def bench(engine: str, size: str | int, generations: int, more: str = "") -> Command:
    flags = f"--engine {engine} --size {size} -g {generations} --repeats 3 --kernel auto"
    return Command(f"{OURS} bench {flags} {more} --json")


def bgolly(arguments: str, generations: int) -> Command:
    return Command(f"{BGOLLY} -q -q -M 8000 -m {generations} {arguments}")


def bgolly_stepping(arguments: str, generations: int) -> Command:
    return Command(bgolly(f"-i {generations} {arguments}", generations).line, bgolly(arguments, 0).line)


def save(arguments: str, name: str = "start.rle") -> list[str]:
    return [f"{OURS} run {arguments} -g 0 -o {name}"]


def pattern(name: str) -> str:
    return str(next(GOLLY.rglob(name)))


def dense() -> Iterator[Job]:
    for engine in ("cpu", "gpu"):
        life = bench(engine, 4096, 1024)
        yield Job(f"{engine}: Life", life, updates=2**34)
        yield Job(f"{engine}: 4099x4093", bench(engine, "4099x4093", 1024), {"Life": life})
        yield Job(f"{engine}: 32768x32768", bench(engine, 32768, 16), {"Life": life})
        yield Job(f"{engine}: HighLife", bench(engine, 4096, 1024, "--rule HighLife"), {"Life": life})
        soup = f"--engine {engine} --size 4096"
        quicklife = {"bgolly": bgolly_stepping("start.rle", 1024)}
        unbounded = save("--size 4096 --topology unbounded")
        yield Job(f"{engine}: a whole run", run(f"{soup} -g 1024"), quicklife, unbounded)
        counted = stepping(f"{soup} --stats s.csv --every 64", 1024)
        yield Job(f"{engine}: --stats --every 64", counted, {"Life": life})
    yield Job("cpu: one thread", bench("cpu", 4096, 1024, "--threads 1"), updates=2**34)
    yield Job("a tiny run", run("--size 25 -g 1024"))


def soups(rules: dict[str, str], generations: int, more: str = "") -> Iterator[Job]:
    for name, rule in rules.items():
        soup = f"--size 2048 --rule {rule}"
        quicklife = {"bgolly": bgolly_stepping("start.rle", generations)}
        yield Job(
            name, stepping(f"{soup} {more}", generations), quicklife, save(f"{soup} --topology unbounded")
        )


def rules() -> Iterator[Job]:
    grids = ["K2048*,2048", "K2048,2048*", "T2048+5,2048", "T2048,2048+5", "C2048", "S2048"]
    families = [ISOTROPIC["tlife"], ISOTROPIC["Just Friends"], RANDOM_ISOTROPIC, "/2/3", "345/2/4", "345/2/8"]
    for engine, generations in (("cpu", 1536), ("gpu", 256)):
        life = {"Life": bench(engine, 2048, generations)}
        for rule in [*families, "WireWorld", "Langtons-Ant", "JvN29", *(f"Life:{grid}" for grid in grids)]:
            ours = bench(engine, 2048, generations, f"--rule {rule}")
            yield Job(f"{engine}: {rule[:24]}", ours, life, updates=2**22 * generations)
    soup = save("--size 2048 --rule Bosco")
    golly = {"bgolly": bgolly_stepping("-a 'Larger than Life' start.rle", 32)}
    for engine in ("cpu", "gpu"):
        yield Job(f"{engine}: Bosco", bench(engine, 2048, 32, "--rule Bosco"), golly, soup, 2**27)
        yield Job(f"{engine}: range 50", bench(engine, 2048, 32, f"--rule {RANGE_50}"), updates=2**27)


def quiet() -> Iterator[Job]:
    gun = "gosper-glider-gun"
    for name, side, generations in [
        *((name, side, 10**6) for name in ("glider", "pulsar") for side in (4096, 16384)),
        (gun, 4096, 10**5),
        (gun, 16384, 50000),
    ]:
        start = save(f"{name} --size {side}")
        golly = {"bgolly": bgolly("start.rle", generations)}
        yield Job(f"{name}, {side}, {generations}", run(f"start.rle -g {generations}"), golly, start)
        golly = {"bgolly": Command(f"{BGOLLY} -m 20000 -i 1 start.rle")}
        yield Job(f"{name}, {side}, statistics", run("start.rle -g 20000 --stats s.csv"), golly, start)
    ash = [f"{OURS} run --size 8192 -g 3000 -o ash.pbm"]
    yield Job("ash, 8192", run("ash.pbm -g 4000"), {"one thread": run("ash.pbm -g 4000 --threads 1")}, ash)


def unbounded() -> Iterator[Job]:
    breeder, lidka = pattern("breeder.lif"), pattern("lidka-predecessor.rle")
    # An engine that is sure to be far too slow for a job is left out.
    for arguments, engines in [
        ("--size 32 --rule B34/S34 -g 8000", "cpu hashlife"),
        ("--size 32 --rule B2/S -g 3000", "cpu hashlife"),
        ("--size 64 --rule B3/S12345 -g 1e4", "cpu hashlife"),
        ("--size 1024 --rule B3678/S34678 -g 2e4", "cpu hashlife"),
        ("--size 2048 -g 1000 --stats s.csv", "cpu"),
        ("--size 2048 -g 3e4", "cpu hashlife"),
        ("--size 512 -g 1e5 --stats s.csv --every 100", "cpu hashlife"),
        ("--size 1024 -g 1e7", "hashlife"),
        ("--size 8192 -g 2000", "cpu"),
        ("acorn -g 1e5 --stats s.csv", "cpu hashlife"),
        ("acorn -g 1e9", "hashlife"),
        ("glider -g 1e6 --stats s.csv", "cpu"),
        ("gosper-glider-gun -g 3e4 --stats s.csv", "cpu hashlife"),
        ("gosper-glider-gun -g 1e6 --stats s.csv --every 1000", "hashlife"),
        (f"{breeder} -g 1e4 --stats s.csv", "cpu hashlife"),
        (f"{breeder} -g 1e6", "hashlife"),
        (f"{lidka} -g 3e4", "cpu hashlife"),
    ]:
        job = f"{arguments} --topology unbounded"
        name = Path(arguments).name if arguments.startswith("/") else arguments
        yield Job(name, run(job), {engine: run(f"{job} --engine {engine}") for engine in engines.split()})


def thin() -> Iterator[Job]:
    for width, height in [(1, 10**7), (8, 2 * 10**6), (64, 10**6), (256, 250000)]:
        for generations in (0, 100):
            tall, wide = (
                run(f"--size {x}x{y} -g {generations}") for x, y in [(width, height), (height, width)]
            )
            yield Job(f"{width}x{height}, {generations}", tall, {"its transpose": wide})


def hashlife() -> Iterator[Job]:
    for name, power in {
        "lidka-predecessor.rle": 30,
        "metapixel-galaxy.mc.gz": 20,
        "unlimited-novelty.mc": 20,
        "catacryst.mc": 20,
        "Turing-Machine-3-state.rle": 24,
        "metacatacryst.mc": 30,
        "breeder.lif": 24,
        "iwona.rle": 20,
        "jagged.mc": 22,
        "mosquito5.mc": 24,
        "hexadecimal.mc.gz": 20,
        "ruler.mc": 28,
        "isotropic/pondpuffer-spaceship.rle": 20,
        "isotropic/p8256c4dirtyrake.rle": 24,
        "isotropic/Sierpinski-builder.rle": 20,
        "isotropic/horiship-guns.rle": 20,
        "isotropic/infinite-binary-ruler-generator.rle": 20,
        "isotropic/reflectorless-rotating-oscillator-puffer.rle": 20,
    }.items():
        file, generations = pattern(Path(name).name), 2**power
        job = f"{file} -g {generations}"
        rivals = {"bgolly": bgolly(f"-a HashLife -i {generations} {file}", generations), "auto": run(job)}
        yield Job(name, run(f"{job} --engine hashlife"), rivals)


def tables() -> Iterator[Job]:
    loader = f"-a RuleLoader -s {GOLLY}/Rules/"
    loops = save("--size 1024 --rule Langtons-Loops")
    golly = {"bgolly": bgolly_stepping(f"{loader} start.rle", 64)}
    yield Job("a soup of loops", stepping("start.rle --engine cpu", 64), golly, loops)
    gun = save("gosper-glider-gun --rule LifeHistory")
    yield Job("a History gun", run("start.rle -g 1e5"), {"bgolly": bgolly(f"{loader} start.rle", 10**5)}, gun)
    file = pattern("primes.mc")
    yield Job("primes.mc", run(f"{file} -g 2^24"), {"bgolly": bgolly(f"{loader} {file}", 2**24)})
    for tree in map(Path, filter(None, os.environ.get("TREES", "").split(os.pathsep))):
        file, folder = quote(str(tree)), quote(f"{tree.parent}/")
        golly = {"bgolly": bgolly(f"-a RuleLoader -s {folder} {file}", 2**24)}
        yield Job(tree.name, run(f"{file} -g 2^24"), golly)


def census() -> Iterator[Job]:
    def soups(count: int, more: str) -> Command:
        return Command(f"{OURS} census --root a --count {count} {more} --json")

    # With -t it sends nothing to Catagolue.
    apgluxe = os.environ.get("APGLUXE")
    rivals = {"apgsearch": Command(f"{quote(apgluxe)} -t 1 -v 0 -n 20000 -s a")} if apgluxe else {}
    yield Job("20,000 soups, one thread", soups(20000, "--threads 1"), rivals)
    yield Job("20,000 soups", soups(20000, ""), rivals)
    yield Job("5,000 under HighLife", soups(5000, "--rule HighLife --threads 1"))
    yield Job("20 under B37/S23", soups(20, "--rule B37/S23 --threads 1"))
    yield Job("a sweep", Command(f"{OURS} sweep --size 32 --until-stable --seeds 1..50000 -g 1e5"))


def starting() -> Iterator[Job]:
    tiny = "--size 64 -g 8 --engine cpu"
    for name, rule in {**ISOTROPIC, "A random isotropic rule": RANDOM_ISOTROPIC}.items():
        yield Job(name, run(f"{tiny} --rule {rule}"), {"Life": run(tiny)})
    golly = {"bgolly": bgolly("start.rle", 0)}
    yield Job("loading a soup", run("start.rle --engine cpu -g 0"), golly, save("--size 4096"))


GROUPS: dict[str, Callable[[], Iterator[Job]]] = {
    "dense": dense,
    "ash": lambda: soups(LIFE_LIKE | ISOTROPIC, 8192),
    "unbounded-ash": lambda: soups(LIFE_LIKE | ISOTROPIC, 8192, "--topology unbounded"),
    "freezing": lambda: soups(ISOTROPIC, 512),
    "rules": rules,
    "quiet": quiet,
    "unbounded": unbounded,
    "thin": thin,
    "hashlife": hashlife,
    "tables": tables,
    "census": census,
    "starting": starting,
}
