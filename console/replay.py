"""The `replay` command: game records told move by move, their reports, or their last states as JSON."""

import json
import sys
from pathlib import Path

from console.streams import drop_output
from data.language.names import printable
from data.language.voice import Voice
from engine.options import Language
from engine.record import MAX_RECORD_BYTES, NotARecord, Record, check_size, read_record, replay_accepted

ACCEPTED, REFUSED, NO_RECORD = 0, 1, 2  # exit codes; with several files the highest wins
_QUOTED = 60  # the most characters of a faulty value that a message quotes
_PATH_SHOWN = 300


def replay_files(paths: list[Path], as_json: bool, language: Language, *, report: bool = False) -> int:
    say = Voice(language)
    status = ACCEPTED
    try:
        for path in paths:
            status = max(status, _replay_file(path, as_json, report, say))
    except BrokenPipeError:
        drop_output()
    return status


def _replay_file(path: Path, as_json: bool, report: bool, say: Voice) -> int:
    title = printable(str(path), _PATH_SHOWN)
    try:
        record = _load(path)
    except NotARecord as fault:
        cause = _cause(say, fault)
        print(f"{title}: {cause}", file=sys.stderr)
        if as_json:
            print(json.dumps({"error": cause}), flush=True)  # so that line n is always file n
        return NO_RECORD
    if as_json:
        accepted = _print_state(record)
    else:
        from console.story import print_report, print_story  # rich is slow to import, and JSON has no use for it

        accepted = print_report(say, title, record) if report else print_story(say, title, record)
    return ACCEPTED if accepted else REFUSED


def _load(path: Path) -> Record:
    try:
        check_size(path.stat().st_size)
        with path.open("rb") as file:
            return read_record(file.read(MAX_RECORD_BYTES + 1))  # a pipe states no size
    except FileNotFoundError as error:
        raise NotARecord("no_file") from error
    except OSError as error:
        raise NotARecord("unopened", cause=error.strerror or str(error)) from error


def _cause(say: Voice, fault: NotARecord) -> str:
    details = {key: printable(str(value), _QUOTED) for key, value in fault.details.items()}
    return say(f"record.{fault.code}", **details)


def _print_state(record: Record) -> bool:
    """Returns whether every action was accepted."""
    deal, refusal = replay_accepted(record)
    state = {
        "phase": deal.phase,
        "turn": deal.turn,
        "hands": deal.hands,
        "centre": deal.centre,
        "reserve": deal.reserve,
        "pool": deal.pool,
        "out": sorted(deal.out),
        "scores": deal.scores,
        "refused": len(deal.actions) if refusal else None,  # the index of the first action that was refused
    }
    print(json.dumps(state), flush=True)
    return refusal is None
