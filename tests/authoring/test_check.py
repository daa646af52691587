import json
import subprocess
import sys

import pytest

SOLVER = """from studyapp import lab
open(__file__ + ".ran", "w").close()
solver = lab.Solver("Sums", claims={
    "adds-up": lab.Claim("One and one make three"),
})
@solver.experiment
def run(rng):
    yield lab.Frame("sum", lab.Text("Sum", "1 + 1"))
    yield lab.near("adds-up", 1 + 1, 3, within=0.1)
    yield lab.Conclusion("They made two.")
"""


@pytest.fixture
def check(run, make_deck):
    def check(files, *options):
        result = run("check", make_deck(files), "--json", *options)
        findings = json.loads(result.stdout)
        assert result.returncode == any(finding["level"] == "error" for finding in findings)
        return [(finding["line"], finding["message"]) for finding in findings]

    return check


@pytest.mark.parametrize(
    ("rest", "line", "said"),
    [
        ("## Twin {#q}\nB\n", 3, "duplicate id"),
        ("Solvr: bagging-variance\n", 3, "did you mean 'Solver:'"),
        ("Tgas: week1\n", 3, "did you mean 'Tags:'"),
        ("### Choises\n- [x] a\n", 3, "did you mean '### Choices'"),
        ("### Choices\n- [ ] a\n- [ ] b\n", 3, "no choice is right"),
        ("### Choices\n- [x] twin\n- [ ] *twin*\n", 5, "listed twice"),
        ("Solver: baging-variance\n", 3, "did you mean 'bagging-variance'"),
        ("\n![plot](plot.png)\n", 4, "'plot.png' is missing"),
        ("$\\frobnicate{x}$\n", 3, "frobnicate"),
        ("$\\frac{a}{b$\n", 3, "do not balance"),
        ("It is {{c1:hidden}}.\n", 3, "hides nothing"),
        ("### Key points\n- Trees vote\n  - aslo: They vote\n", 5, "did you mean 'also:'"),
        ("##Next\n", 3, "put a space"),
        ("## No id\nB\n", 3, "--fix"),
        ("### Key points\n- Penguins migrate across the ice\n", 4, "model answer"),
    ],
)
def test_each_mistake_has_its_line_and_remedy(check, rest, line, said):
    ((found_at, message),) = check({"a.md": f"## Q {{#q}}\nTrees vote.\n{rest}"})
    assert said in message
    assert found_at == line


def test_prose_and_code_are_not_taken_for_mistakes(check):
    text = "## Q {#q}\nFind: the mean of these\nNote: easy\n```\nSolvr: x\n##x\n```\n$5 or $10\n"
    text += "Bags: 100\n### Parts\n- Tree?\n  - no: stop\n\nNot `{c1::x}`.\n"
    assert check({"a.md": "---\nsubtitle: x\n---\n" + text}) == []


def test_questions_under_the_wrong_level_of_heading(check):
    ((line, message),) = check({"a.md": "## Q {#q}\nA\n", "b.md": "\n### Why?\nBecause\n"})
    assert (line, "no cards" in message) == (2, True)


def test_a_misspelt_or_broken_setting(check):
    files = {"a.md": "## Q {#q}\nA\n"}
    assert "did you mean 'title'" in check({**files, "deck.toml": '\ntitel = "x"'})[0][1]
    assert check({"deck.toml": "\ntitle = \n"})[0][0] == 2


def test_code_runs_only_when_trusted_and_then_its_claims_and_links_are_checked(check, tmp_path):
    files = {"a.md": "## Q {#q}\nA\nSolver: sums/add-up\n", "solvers/sums.py": SOLVER}
    assert "--trust" in check(files)[0][1]
    assert not (tmp_path / "course/solvers/sums.py.ran").exists()
    link, claim, control = check(files, "--trust", "--seeds", 2)
    assert link == (3, "no claim of sums named 'add-up'; did you mean 'adds-up'?")
    assert (claim[0], "failed on 2 of 2 seeds" in claim[1]) == (4, True)
    assert "no control" in control[1]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_fix_adds_ids_and_changes_nothing_else(run, tmp_path, encoding):
    path = tmp_path / "deck.md"
    text = "Intro\r\n\r\n## Café?{} \r\nOui\r\n\r\n## Kept {{#kept}}\r\n```\r\n## code\r\n```"
    path.write_bytes(text.format("").encode(encoding))
    run("add", path)
    path.write_bytes(text.format("").replace("Café", "Thé").encode(encoding))
    given = json.loads(run("cards", "deck", "--json").stdout)[0]["id"]
    assert run("check", path, "--fix").returncode == 0
    expected = text.format(f" {{#{given.removeprefix('deck/')}}}").replace("Café?", "Thé?")
    assert path.read_bytes() == expected.encode(encoding)


def test_watch_checks_again_on_save(make_deck):
    folder = make_deck({"a.md": "## Q {#q}\nA\n"})
    command = [sys.executable, "-m", "studyapp", "check", folder, "--watch", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            assert json.loads(process.stdout.readline()) == []
            make_deck({"a.md": "## Q {#q}\n"})
            assert "no answer" in json.loads(process.stdout.readline())[0]["message"]
        finally:
            process.kill()
