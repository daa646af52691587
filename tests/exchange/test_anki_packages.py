"""Packages that Anki itself writes, read back and compared with what Anki says of them."""

import io
import json
import sqlite3
import zipfile
from datetime import date
from pathlib import Path

import pytest
from anki.collection import ExportAnkiPackageOptions

from studyapp.schedule.clock import Clock


def add(collection, note_type, *fields, deck="ML", tags=()):
    note = collection.new_note(collection.models.by_name(note_type))
    note.fields[: len(fields)], note.tags = fields, list(tags)
    collection.add_note(note, collection.decks.id(deck))
    return note


@pytest.fixture
def package(collection, tmp_path):
    def package(name="p.apkg", legacy=False):
        options = ExportAnkiPackageOptions(with_scheduling=True, with_media=True, legacy=legacy)
        collection.export_anki_package(out_path=str(tmp_path / name), options=options, limit=None)
        return name

    return package


def rewritten(path, **members):
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(data := io.BytesIO(), "w") as new:
        for name, content in ({n: old.read(n) for n in old.namelist()} | members).items():
            new.writestr(name, content)
    return data.getvalue()


@pytest.mark.parametrize("legacy", [False, True])
def test_the_real_cards_and_not_the_decoy(collection, package, bring, cards, tmp_path, legacy):
    collection.media.write_data("a b.png", b"picture")
    add(collection, "Basic", 'See <img src="a b.png">', r"<b>So</b> \(x^2\)", tags=["t::u"])
    add(collection, "Basic (and reversed card)", "one", "[$]1[/$]", deck="ML::Trees")
    add(collection, "Basic (optional reversed card)", "two", "2", deck="ML::Trees")
    add(collection, "Basic (type in the answer)", "three", "3", deck="ML::Trees")
    add(collection, "Cloze", "{{c1::a {{c3::b}}}} {{c2::{c::hint}}", "more", deck="ML::Trees")
    report = bring(package(legacy=legacy))
    assert "collection.anki2" in zipfile.ZipFile(tmp_path / "p.apkg").namelist()
    assert (report["cards"], report["skipped"]) == (collection.card_count(), [])
    found = cards("p")
    assert [(card["question"], card["answer"]) for card in found] == [
        ("See ![](media/a%20b.png)", r"**So** \(x^2\)"),
        *[("one", r"\(1\)"), (r"\(1\)", "one"), ("two", "2"), ("three", "3")],
        *[(r"[…] \{c", "a b"), ("a b [hint]", r"\{c"), (r"a […] \{c", "b")],
    ]
    assert (found[0]["tags"], found[1]["topic"]) == (["t::u"], "trees")
    assert found[-1]["explanation"] == "more"
    assert Path(report["path"], "media", "a b.png").read_bytes() == b"picture"


def test_a_custom_template(collection, package, bring, sides):
    models = collection.models
    model = models.new("Words")
    for name in ("Word", "Clue", "Note", "Source"):
        models.add_field(model, models.new_field(name))
    template = models.new_template("Read")
    template["qfmt"] = "{{kanji:Word}}{{^Note}}?{{/Note}}{{#Note}}!{{/Note}} {{hint:Clue}}"
    template["afmt"] = "{{FrontSide}}<hr id=answer>{{kana:Word}}<br>{{text:Note}}"
    models.add_template(model, template)
    models.add(model)
    add(collection, "Words", "猫[ねこ]", "a pet", "<b>cat</b>", "a book")
    assert "'Source'" in bring(package())["warnings"][0]["why"]
    assert sides("p") == [("猫!", "ねこ  \ncat\n\nHint: a pet")]


def test_history_and_due_days_carry_on(collection, package, bring, cards):
    easy, learning, moved, suspended, reset = (
        add(collection, "Basic", str(number), "x").cards()[0] for number in range(5)
    )
    for card, rating in ((easy, 4), (learning, 3), (reset, 4)):
        card.start_timer()
        collection.sched.answerCard(card, rating)
    collection.sched.set_due_date([moved.id], "9")
    collection.sched.suspend_cards([suspended.id])
    collection.sched.schedule_cards_as_new([reset.id])
    assert bring(package())["reviews"] == 3
    found, today = cards("p"), Clock().now().day
    for ours, theirs in ((found[0], easy), (found[2], moved)):
        days = collection.get_card(theirs.id).due - collection.sched.today
        assert date.fromisoformat(ours["due"][:10]).toordinal() == today + days
    assert found[1]["due"] is not None
    assert (found[3]["suspended"], found[4]["due"]) == (True, None)
    bring(package())
    assert cards("p") == found
    collection.sched.unsuspend_cards([suspended.id])
    bring(package())
    assert not cards("p")[3]["suspended"]


def test_an_updated_package_of_another_name_updates_in_place(
    collection, package, bring, cards, run
):
    note = add(collection, "Basic", "hello", "world")
    bring(package("update1.apkg"))
    [before] = cards("update1")
    run("rate", f"{before['id']}=easy")
    note.fields = ["goodbye", "moon"]
    collection.update_note(note)
    assert bring(package("update2.apkg"))["deck"] == "update1"
    [after] = cards("update1")
    assert (after["id"], after["question"], after["reviews"]) == (before["id"], "goodbye", 1)


def test_a_whole_collection(collection, bring, tmp_path):
    add(collection, "Basic", "a", "b")
    collection.export_collection_package(str(tmp_path / "c.colpkg"), True, False)
    assert bring("c.colpkg")["cards"] == 1


def test_an_empty_package_makes_no_deck(package, bring, home):
    assert bring(package())["cards"] == 0
    assert not (home / "decks").exists()


def test_media_names_cannot_leave_the_media_folder(collection, package, bring, tmp_path):
    add(collection, "Basic", "a", "b", deck="../../solvers")
    names = ["../solvers/x.py", str(tmp_path / "out.txt"), "..\\deck.toml", "..", "nul"]
    members = {str(at): b"x" for at in range(len(names))}
    listed = json.dumps(dict(zip(members, names, strict=True)))
    report = bring("e.apkg", rewritten(tmp_path / package(legacy=True), media=listed, **members))
    deck = Path(report["path"])
    assert sorted(p.name for p in deck.iterdir()) == [".imported", "01-e.md", "deck.toml", "media"]
    assert len(list((deck / "media").iterdir())) == len(report["warnings"]) == len(names)
    assert not (tmp_path / "out.txt").exists()


def test_damaged_and_oversized_packages(collection, package, refusal, tmp_path, home, monkeypatch):
    collection.media.write_data("a.png", b"picture")
    add(collection, "Basic", '<img src="a.png">', "b")
    path = tmp_path / package()
    database = sqlite3.connect(":memory:")
    database.execute("CREATE VIEW notes AS SELECT 1")
    for data in (
        path.read_bytes()[:-100],
        rewritten(path, **{"collection.anki21b": b"junk"}),
        rewritten(path, **{"0": b"junk"}),
        rewritten(
            tmp_path / package("o.apkg", True), **{"collection.anki21": database.serialize()}
        ),
    ):
        assert "damaged Anki package" in refusal("d.apkg", data)
    monkeypatch.setattr("studyapp.exchange.anki.archive.MAX_COLLECTION_BYTES", 4096)
    assert "d.apkg" in refusal("d.apkg", path.read_bytes())
    assert not (home / "decks").exists()
