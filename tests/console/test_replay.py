import json
import subprocess
import sys
from pathlib import Path

import pytest

from console.replay import replay_files
from engine.record import MAX_ACTIONS, MAX_RECORD_BYTES

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "tests" / "fixtures" / "cases"
CASES = sorted(FOLDER.glob("*.json"))
GOOD = FOLDER / "whole-deal-1.json"
RECORD = json.loads(GOOD.read_bytes())


def changed(**changes):
    record = {key: value for key, value in (RECORD | changes).items() if value is not None}
    return json.dumps(record, ensure_ascii=False, indent=1).encode()


@pytest.fixture
def run(tmp_path, capsys):
    def replay(*files, as_json=True, language="en"):
        paths = [file if isinstance(file, Path) else tmp_path / f"{n}.json" for n, file in enumerate(files)]
        for path, file in zip(paths, files, strict=True):
            if isinstance(file, bytes):
                path.write_bytes(file)
        return replay_files(paths, as_json, language), *capsys.readouterr()

    return replay


def in_any_order(state):
    hands = [sorted(hand) for hand in state["hands"]]
    return state | {"hands": hands, "pool": sorted(state["pool"]), "out": sorted(state["out"])}


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_case(run, path):
    expect = json.loads(path.read_bytes())["expect"]
    status, out, err = run(path)
    assert (status, err) == (int(expect["refused"] is not None), "")
    assert in_any_order(json.loads(out)) == in_any_order(expect)
    told_status, story, _ = run(path, as_json=False)
    assert told_status == status
    assert (f"Action {expect['refused']} is refused" in story) == bool(status)


def test_the_story_tells_every_action_and_the_winner(run):
    _, story, _ = run(GOOD, as_json=False, language="sr")
    numbers = [int(line[:4]) for line in story.splitlines() if line[:4].strip().isdigit()]
    scores = RECORD["expect"]["scores"]
    assert numbers == list(range(len(RECORD["actions"])))
    assert RECORD["players"][scores.index(max(scores))] in story.strip().splitlines()[-1]


def test_lines_keep_the_order_of_the_files_and_the_worst_status_wins(run):
    status, out, err = run(GOOD, b"[]", FOLDER / "odzacar-limit.json")
    first, second, third = map(json.loads, out.splitlines())
    assert (status, first["refused"], third["refused"]) == (2, None, 4)
    assert f"1.json: {second['error']}" in err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_notepad_reads_the_same(run, encoding):
    clean = changed(players=[f"Đorđe {name}" for name in RECORD["players"]])
    saved = clean.decode().replace("\n", "\r\n").encode(encoding)
    assert run(saved, as_json=False) == run(clean, as_json=False)


def test_unknown_keys_are_ignored(run):
    actions = [action | {"at": 1.5} for action in RECORD["actions"]]
    assert run(changed(note="hi", actions=actions, rules=RECORD["rules"] | {"jokers": 2})) == run(GOOD)


FAULTS = {
    "is empty": b" \r\n",
    "line 2, column 2": b'{"format": 1,\n oops',
    "not UTF-8": '{"players": ["Đorđe"]}'.encode("cp1250"),
    "while decoding": b"[" * 100_000,
    "expected object at $, but found array": b"[]",
    '"deck" is missing at $.': changed(deck=None),
    '"take" is missing at $.actions[0]': changed(actions=[{"seat": 0, "do": "swap", "give": "7H"}]),
    "expected int at $.dealer, but found str": changed(dealer="0"),
    "Unknown value 2 at $.format": changed(format=2),
    "Unknown value 'mid' at $.rules.ace": changed(rules={"ace": "mid"}),
    "Unknown action 'dance' at $.actions[0]": changed(actions=[{"seat": 0, "do": "dance"}]),
    "Unknown card '1X' at $.actions[0]": changed(actions=[{"seat": 0, "do": "give", "card": "1X"}]),
    "Unknown card '7h' at $.deck": changed(deck=["7h", *RECORD["deck"][1:]]),
    f"it has 51. Missing: {RECORD['deck'][0]}.": changed(deck=RECORD["deck"][1:]),
    f"Repeated: {RECORD['deck'][1]}.": changed(deck=RECORD["deck"][1:2] + RECORD["deck"][1:]),
    "2 to 11 players, and this record has 12": changed(players=["P"] * 12),
    "The dealer, -1, is no seat": changed(dealer=-1),
    f"limit is {MAX_ACTIONS}": changed(actions=[{"do": "stop"}] * (MAX_ACTIONS + 1)),
    "no such file": FOLDER / "missing.json",
    "cannot be read": FOLDER,
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_file_that_is_no_record_gets_its_cause(run, cause):
    status, out, err = run(FAULTS[cause], as_json=False)
    assert (status, out) == (2, "")
    assert cause in err
    assert run(FAULTS[cause], language="sr-Cyrl")[2] not in ("", err)


def test_a_file_past_the_limit_is_refused_unread(run, tmp_path, monkeypatch):
    assert run(changed().ljust(MAX_RECORD_BYTES))[0] == 0
    big = tmp_path / "big.json"
    big.write_bytes(changed().ljust(MAX_RECORD_BYTES + 1))
    monkeypatch.setattr(Path, "open", lambda *_: pytest.fail("the file was opened"))
    status, _, err = run(big)
    assert status == 2
    assert f"limit is {MAX_RECORD_BYTES} bytes" in err


def test_names_stay_text(run):
    name = "[red]:smile:`x`[/]\x1b[2J\u202e\n"
    _, story, _ = run(changed(players=[name] * len(RECORD["players"])), as_json=False)
    assert "[red]:smile:`x`[/][2J takes" in story
    assert not {"\x1b", "\u202e"} & set(story)


def test_json_does_without_rich():
    program = (
        "import sys, pathlib; from console.replay import replay_files;"
        "replay_files([pathlib.Path(sys.argv[1])], True, 'en'); sys.exit('rich' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program, GOOD], cwd=ROOT, check=True, capture_output=True)
