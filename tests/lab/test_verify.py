import pytest

from studyapp.lab.catalogue import find_solver
from studyapp.lab.verify import verify


@pytest.fixture
def check(add_deck, library):
    def check(sources, seeds, **options):
        deck = add_deck({f"{name}.py": source for name, source in sources.items()})
        files = [find_solver(name, deck, library.decks.is_trusted) for name in sources]
        return verify(files, seeds, **options)

    return check


def test_claims_and_controls_are_counted(check, coin):
    steps = []
    sources = {
        "sound": coin,
        "false": coin.replace("heads.sum(), 0)", "heads.sum(), 9000)"),
        "lax": coin.replace("within=0.04", "within=1"),
    }
    sound, false, lax = check(
        sources, 3, first_seed=10, jobs=2, progress=lambda *step: steps.append(step)
    )
    assert (sound.all_held, sound.broke, sound.faults) == (3, {"loaded": 3}, [])
    assert (false.all_held, false.held) == (0, {"fair": 3, "some": 0})
    assert false.bad_seeds == {"some": [10, 11, 12]}
    assert (lax.all_held, lax.broke) == (3, {"loaded": 0})
    assert steps == [(done, 18) for done in range(19)]


def test_each_fault_is_reported_once_with_its_line(check, coin):
    edits = {
        "verdict": ('yield above("some", heads.sum(), 0)', "", 9, "got 0 verdicts"),
        "picture": ('Frame("count"', 'Frame("tally"', 9, "picture 'count'"),
        "ending": ("yield Conclusion", "Conclusion", 1, "no conclusion"),
        "knob": ('{"bias": 0.9}', '{"bais": 0.9}', 11, "did you mean 'bias'"),
        "raises": ('print("stray")', "raise KeyError(rng.random())", 16, "KeyError"),
        "crashes": ('print("stray")', "import os; os._exit(1)", 1, "crashed"),
        "unloadable": ("from studyapp.lab", "from nowhere", 2, "ModuleNotFoundError"),
    }
    sources = {name: coin.replace(old, new) for name, (old, new, *_) in edits.items()}
    for record, (*_, line, message) in zip(check(sources, 2, jobs=1), edits.values(), strict=True):
        [fault] = record.faults
        assert (fault.file, fault.line) == (record.file.path, line)
        assert message in fault.message


def test_a_hang_costs_one_time_limit_and_spares_the_others(check, coin):
    hangs = coin.replace('print("stray")', "import time; time.sleep(600)")
    quick = "from studyapp.lab import Solver\nsolver = Solver('')"
    hung, other = check({"hangs": hangs, "quick": quick}, 50, jobs=1, limit=2)
    assert "stopped after 2 s" in hung.faults[0].message and hung.all_held == 0
    assert "nothing to run" in other.faults[0].message
