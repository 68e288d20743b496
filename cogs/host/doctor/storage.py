"""The database, its folder and its backups, looked at without the bot's lock."""

import os
import shutil
import stat
import sys
import time
from collections.abc import Callable
from pathlib import Path

from cogs.host.doctor.findings import Finding, advice, ok, problem
from data.settings import Settings
from data.store.core import integrity
from data.store.core.backups import SPARE_BYTES, last_good_backup, restoring_advice
from data.store.core.errors import Damaged
from data.store.core.migrating import migrations, require_recent_sqlite, stored_format
from engine.live.errors import StorageError

MEGABYTE, HOUR = 1_000_000, 3600
OVERDUE_HOURS = 48  # for a daily backup


def _contents(settings: Settings) -> Finding:
    path = settings.database
    current = len(migrations())
    try:
        require_recent_sqlite()
        if not path.exists():
            remedy = "The first start creates it. If you have one, set DIMNJAK_DB."
            return advice(f"there is none at {path} yet.", remedy)
        integrity.check(path)
        found = stored_format(path)
    except Damaged as error:
        return problem(str(error), restoring_advice(path, settings.backups))
    except StorageError as error:
        return problem(str(error))
    if found < current:
        return advice(f"{path} is sound, and in format {found}.", f"The next start brings it to format {current}.")
    return ok(f"{path} is Dimnjak's, sound, and in this release's format ({current}).")


def _access(settings: Settings) -> Finding:
    path = settings.database
    if not path.parent.is_dir():
        return problem(f"the folder {path.parent} does not exist.", "Create it, or correct DIMNJAK_DB.")
    written = [path.parent, *(Path(f"{path}{suffix}") for suffix in ("", "-wal", "-shm", ".lock"))]
    if backups := settings.backups:
        written.append(backups if backups.exists() else backups.parent)  # The bot makes only the last folder.
        if not written[-1].is_dir():
            return problem(f"{written[-1]} is no folder, so backups fail.", "Create it, or correct DIMNJAK_BACKUPS.")
    for each in written:
        if each.exists() and not os.access(each, os.R_OK | os.W_OK):
            return problem(f"this user cannot write to {each}.", "Run this as the bot's user, or give that one access.")
    if sys.platform != "win32" and path.is_file() and path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO):
        return problem(
            "other users of this machine have access to the database, which holds names and hidden cards.",
            f"Run: chmod 600 {path}",
        )
    return ok("this user can write there.")


def _space(settings: Settings) -> Finding:
    path = settings.database
    nearest_folder = next(folder for folder in path.resolve().parents if folder.is_dir())
    free = shutil.disk_usage(nearest_folder).free
    needed = SPARE_BYTES + (path.stat().st_size if path.is_file() else 0)
    if free < needed:
        return problem(
            f"only {free // MEGABYTE} MB. That is too little for a backup, and on a full disk no move can be made.",
            f"Keep over {needed // MEGABYTE} MB free, or move the database and set DIMNJAK_DB.",
        )
    return ok(f"{free // MEGABYTE:,} MB.")


def _last_backup(settings: Settings) -> Finding:
    if not settings.backups:
        return advice("daily backups are off.", "Remove DIMNJAK_BACKUPS=off, or make your own with the backup command.")
    remedy = "The bot makes one a day while it runs, the first within an hour, and its log says why if it cannot."
    if not (backup := last_good_backup(settings.database, settings.backups)):
        return advice("there is no good one yet.", remedy)
    hours = max(time.time() - backup.stat().st_mtime, 0) / HOUR
    if hours > OVERDUE_HOURS:
        return advice(f"{backup.name} is {hours / 24:.0f} days old.", remedy)
    return ok(f"{backup.name}, from {hours:.0f} h ago.")


# The cheap checks are made at every start too.
CHEAP_CHECKS: dict[str, Callable[[Settings], Finding]] = {"File access": _access, "Free space": _space}
CHECKS = {"Database": _contents, **CHEAP_CHECKS, "Last backup": _last_backup}
