"""Makes one backup for each day on which the bot runs. The files' names tell which days have one."""

import asyncio
import logging
import time
from datetime import UTC, date, datetime, timedelta
from glob import escape
from pathlib import Path
from threading import Thread

from data.store.core.backups import backup, restoring_advice
from data.store.core.errors import Damaged, explained
from engine.live.errors import StorageError

log = logging.getLogger(__name__)

KEPT_DAYS = 7
ALWAYS_KEPT = 2  # however old, so that the first backup after a long pause does not replace all the others
LOOK_EVERY = 3600  # seconds
_DAY = "[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]"


async def keep_backing_up(path: Path, folder: Path, *, at_once: bool) -> None:
    await asyncio.sleep(0 if at_once else LOOK_EVERY)
    while True:
        today = datetime.fromtimestamp(time.time(), UTC).date()
        # It is a daemon so that a stop does not wait for a large copy. The next start removes the partial file.
        worker = Thread(target=back_up_if_due, args=(path, folder, today), daemon=True)
        worker.start()
        await asyncio.sleep(LOOK_EVERY)
        while worker.is_alive():
            await asyncio.sleep(LOOK_EVERY)


def back_up_if_due(path: Path, folder: Path, today: date) -> None:
    """Never raises: a failure is logged, and the bot plays on."""
    target = _backup_of(path, folder, today)
    try:
        with explained(f"Cannot back up to {folder}"):
            folder.mkdir(mode=0o700, exist_ok=True)
            for unfinished in folder.glob(f"{escape(path.name)}.{_DAY}.backup.partial*"):
                unfinished.unlink()
            try:
                if not target.exists():
                    backup(path, target)
                    log.info("Saved the daily backup %s", target)
            finally:
                _remove_old(path, folder, today)  # after a failure too, as that makes room for the next try
    except Damaged as error:
        log.error("%s %s", error, restoring_advice(path, folder))
    except StorageError as error:
        log.warning("%s The next try is in an hour.", error)


def _remove_old(path: Path, folder: Path, today: date) -> None:
    """Backups dated after today stay, since it may be today's date that is wrong."""
    newest = _backup_of(path, folder, today)
    last_expired = _backup_of(path, folder, today - timedelta(KEPT_DAYS))
    made = sorted(each for each in folder.glob(f"{escape(path.name)}.{_DAY}.backup") if each <= newest)
    for old in made[:-ALWAYS_KEPT]:
        if old <= last_expired:
            old.unlink()


def _backup_of(path: Path, folder: Path, day: date) -> Path:
    return folder / f"{path.name}.{day}.backup"
