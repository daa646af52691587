import json
import re
from pathlib import Path

import pytest

from studyapp.lab import catalogue


def _lines(done):
    assert done.returncode == 0, done.stderr
    return [json.loads(line, parse_constant=pytest.fail) for line in done.stdout.splitlines()]


def test_json_is_frames_then_a_result_and_a_seed_repeats_it(run, add_deck, coin):
    add_deck({"coin.py": coin})
    *frames, result = first = _lines(run("solve", "coin", "--json", "--set", "flips=5000"))
    assert [frame["type"] for frame in frames] == ["frame"] * 3
    assert frames[0]["picture"]["layers"][0]["y"][0] is None
    assert (result["type"], result["knobs"]["flips"]) == ("result", 5000)
    fair = result["claims"][0]
    assert (fair["id"], fair["holds"], fair["expected"]) == ("fair", True, 0.5)
    again = run("solve", "course:coin", "--json", "--set=flips=5000", "--seed", result["seed"])
    assert _lines(again) == first


def test_a_refuted_claim_is_a_result(run, add_deck, coin):
    add_deck({"coin.py": coin})
    done = run("solve", "coin", "--control")
    assert done.returncode == 0
    assert "✗ Half are heads" in done.stdout and "✓ Some are heads" in done.stdout
    assert done.stdout.count("Share of heads") == 1 and "Count of heads" not in done.stdout
    assert "[/] E[X]" in done.stdout and "\x1b" not in done.stdout and "stray" not in done.stdout


def test_pictures_are_chosen_by_claim_or_by_name(run, add_deck, coin):
    add_deck({"coin.py": coin})
    assert re.findall(r"(\w+) of heads", run("solve", "coin/some").stdout) == ["Count"]
    everything = run("solve", "coin", "--picture", "all").stdout
    assert re.findall(r"(\w+) of heads", everything) == ["Share", "Count"]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["con"], 1, "did you mean 'coin'"),
        (["coin/far"], 1, "did you mean 'fair'"),
        (["coin", "--set", "bais=1"], 2, "did you mean 'bias'"),
        (["coin", "--set", "bias=2"], 2, "from 0 to 1"),
        (["coin", "--set", "bias"], 2, "KNOB=VALUE"),
        (["coin", "--control", "loded"], 2, "did you mean 'loaded'"),
    ],
)
def test_mistakes_get_one_line(run, add_deck, coin, arguments, status, message):
    add_deck({"coin.py": coin})
    done = run("solve", *arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (status, "", 1)
    assert message in done.stderr


def test_untrusted_code_is_listed_but_not_imported(run, add_deck, coin, tmp_path, monkeypatch):
    monkeypatch.setattr(catalogue, "BUNDLED_SOLVERS", tmp_path / "none")
    sign = tmp_path / "imported"
    add_deck({"coin.py": f"open({str(sign)!r}, 'w').close()\n{coin}"}, trusted=False)
    refused = run("solve", "coin")
    assert refused.returncode == 1 and "studyapp trust course" in refused.stderr
    [[listed]] = _lines(run("solvers", "--json"))
    assert (listed["name"], listed["claims"]) == ("course:coin", [])
    assert not sign.exists()

    assert run("solve", "coin", "--trust").returncode == 0
    [[listed]] = _lines(run("solvers", "--json"))
    assert list(listed["knobs"]) == ["bias", "flips"]
    assert [claim["id"] for claim in listed["claims"]] == ["fair", "some"]
    assert "bias=0.5" in run("solvers", "coin").stdout


def test_the_manuals_example_runs(run, add_deck):
    page = (Path(__file__).parents[2] / "docs/solvers.md").read_text(encoding="utf-8")
    source = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]
    assert source.count("\n") <= 30
    add_deck({"tree_depth.py": source})
    for options, holds in (([], True), (["--control"], False)):
        result = _lines(run("solve", "tree-depth", "--seed", 0, "--json", *options))[-1]
        assert [claim["holds"] for claim in result["claims"]] == [holds]
