import pytest

from studyapp.worker import Worker

COIN = '''"""Is the coin fair?"""
from studyapp.lab import *

solver = Solver(
    "A coin [/] E[X]",
    knobs={"bias": Real(0.5, 0, 1, "Chance of heads"), "flips": Integer(4000, 10, 9000, "Flips")},
    claims={
        "fair": Claim("Half are heads", "share", "share"),
        "some": Claim("Some are heads", "count"),
    },
    controls={"loaded": Control({"bias": 0.9}, breaks="fair", why="It is loaded")},
)

@solver.experiment
def run(rng, bias, flips):
    print("stray")
    heads = rng.random(flips) < bias
    for n in (5, flips):
        line = Line("so far", [0, 1, n], [float("nan"), heads[0], heads[:n].mean()])
        yield Frame("share", Plot("Share of heads", "flips", "share", [line]))
    yield Frame("count", Bars("Count of heads", "flips", ["heads"], {"n": [heads.sum()]}))
    yield near("fair", heads.mean(), 0.5, within=0.04)
    yield above("some", heads.sum(), 0)
    yield Conclusion(f"{heads.sum()} heads.")
'''


@pytest.fixture
def coin():
    """The source of a solver that needs no scikit-learn, and so starts quickly."""
    return COIN


@pytest.fixture
def add_deck(library, make_deck):
    """Adds the deck `course`, whose one card links to `coin`, with those solver files."""

    def add_deck(solvers, *, trusted=True, links="coin/fair"):
        files = {f"solvers/{name}": source for name, source in solvers.items()}
        topic = f"## Fair? {{#q}}\n\nYes.\n\nSolver: {links}\n"
        deck = library.decks.add(make_deck({"topic.md": topic, **files}))
        if trusted:
            library.decks.trust(deck)
        return deck

    return add_deck


@pytest.fixture
async def worker():
    async with Worker() as opened:
        yield opened
