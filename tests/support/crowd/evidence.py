"""What a long run leaves behind when it raises an alarm, so that the alarm can be understood afterwards.

The run's folder holds the bot's database and `output.log` as they ended, and `requests.jsonl.gz` with every request.
Each alarm has a folder under `alarms`, with `alarm.json` and with the database and the log of that moment.
"""

import gzip
import shutil
import sqlite3
import sys
from collections import defaultdict
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from tempfile import mkdtemp

import msgspec

MOST_OF_A_KIND = 10  # One fault can raise thousands of alarms, and each copies the database.

_encode = msgspec.json.Encoder(enc_hook=repr).encode


@contextmanager
def run_folder():
    """A temporary folder that stays if an alarm was raised in it."""
    folder = Path(mkdtemp(prefix="dimnjak-soak-"))
    try:
        yield folder
    finally:
        if (folder / "alarms").exists():
            print(f"The state behind each alarm is in {folder}", file=sys.stderr)
        else:
            shutil.rmtree(folder)


@contextmanager
def journal(wire, folder):
    """Write down every request with its status, since some faults are found long after the request behind them."""
    with gzip.open(folder / "requests.jsonl.gz", "wb", compresslevel=1) as file:

        def write(request):
            sizes = {name: len(content) for name, content in request.files.items()}
            file.write(_encode({"time": datetime.now(UTC), "request": replace(request, files=sizes)}) + b"\n")

        wire.on_request.append(write)
        try:
            yield
        finally:
            wire.on_request.remove(write)


class Evidence:
    def __init__(self, database):
        self._database, self._folder = database, database.parent
        self._saved = defaultdict(set)  # findings, by the alarm's name

    def is_wanted(self, name, finding):
        """A run's last report repeats the findings that were saved when they were fresh."""
        return len(self._saved[name]) < MOST_OF_A_KIND and repr(finding) not in self._saved[name]

    def save(self, name, finding, request, tables, messages):
        self._saved[name].add(repr(finding))
        folder = self._folder / "alarms" / f"{name.replace(' ', '-')}-{len(self._saved[name])}"
        folder.mkdir(parents=True)
        alarm = {
            "alarm": name,
            "finding": finding,
            "time": datetime.now(UTC),
            "request": request,
            "stored table by deal": tables,
            "messages": [{"audience": each.audience, "text": each.text} | _plain(each) for each in messages],
        }
        (folder / "alarm.json").write_bytes(msgspec.json.format(_encode(alarm)))
        shutil.copy(self._folder / "output.log", folder)
        copy = folder / self._database.name
        with closing(sqlite3.connect(self._database)) as source, closing(sqlite3.connect(copy)) as target:
            source.backup(target)


def _plain(message):
    return message.json() | {"components": message.components}
