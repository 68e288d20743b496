"""Dimnjak, the Serbian card game, for Discord. With no command, runs the bot."""

# Each command imports its own parts, so that none pays for another's start-up.

import argparse
import sys
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import get_args

from console.streams import write_utf8
from data import settings
from data.language.voice import languages
from engine.rules import MAX_PLAYERS, MIN_PLAYERS, Level

NO_TOKEN = """\
Dimnjak needs a Discord bot token.
  1. Open https://discord.com/developers/applications and press New Application.
  2. On its Bot page, press Reset Token and copy the token.
  3. Put DISCORD_TOKEN=<the token> in a file named .env in this folder.
To try the game without Discord, add `play` to this command."""

# The exit codes tell a service manager whether starting again can help.
UNREACHABLE = 1
BAD_SETUP = 2
INTERRUPTED = 130


def main() -> None:
    write_utf8()
    arguments = _parser().parse_args()
    try:
        sys.exit(_run(arguments, settings.load()))
    except settings.BadSetting as error:
        sys.exit(_fail(error, BAD_SETUP))
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command")
    play = commands.add_parser("play", help="play against the computer in this terminal")
    play.add_argument(
        "--players",
        type=int,
        choices=range(MIN_PLAYERS, MAX_PLAYERS + 1),
        default=2,
        metavar="N",
        help="2 to 11",
    )
    play.add_argument("--level", type=str.lower, choices=get_args(Level), default="normal")
    play.add_argument("--seed", type=int, help="the same seed deals the same cards")
    daily = commands.add_parser("daily", help="solve a puzzle in this terminal (not the one that the bot ranks)")
    daily.add_argument("--date", type=date.fromisoformat, metavar="YYYY-MM-DD", help="today, unless given")
    replay = commands.add_parser("replay", help="tell recorded games move by move")
    form = replay.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print each game's last state as a line of JSON")
    form.add_argument("--report", action="store_true", help="print each player's chances, accuracy and costliest moves")
    replay.add_argument("files", nargs="+", type=Path, metavar="FILE")
    for command in (play, daily, replay):
        command.add_argument("--language", help=", ".join(languages()))
    backup = commands.add_parser("backup", help="copy the database, also while the bot runs")
    backup.add_argument("file", type=Path, metavar="FILE")
    doctor = commands.add_parser("doctor", help="check the application and the database, and say what to do")
    doctor.add_argument("--channel", metavar="ID", help="also try the game's screens in this channel (id or link)")
    commands.add_parser("rebuild", help="work out ratings and standings afresh from the stored results")
    return parser


def _run(arguments: argparse.Namespace, chosen: settings.Settings) -> int:
    """Runs the chosen command, and returns the exit code."""
    typed = getattr(arguments, "language", None)  # only some commands have this option
    language = settings.read_language(typed) if typed else chosen.language
    if arguments.command == "play":
        from console.play import play

        return play(arguments.players, arguments.level, arguments.seed, language)
    if arguments.command == "daily":
        from console.daily import daily

        return daily(arguments.date, language)
    if arguments.command == "replay":
        from console.replay import replay_files

        return replay_files(arguments.files, arguments.json, language, report=arguments.report)
    if arguments.command == "doctor":
        from cogs.host.doctor.run import doctor

        return doctor(replace(chosen, token=settings.clean_token(chosen.token)), arguments.channel)
    return _run_on_database(arguments, chosen)


def _run_on_database(arguments: argparse.Namespace, chosen: settings.Settings) -> int:
    """Runs the bot, a backup or a rebuild, and explains a database that cannot be used."""
    from data.store.core.backups import backup, restoring_advice
    from data.store.core.errors import Damaged
    from engine.live.errors import StorageError

    try:
        if arguments.command == "backup":
            backup(chosen.database, arguments.file)
            print(f"Saved a copy of {chosen.database} as {arguments.file}.")
        elif arguments.command == "rebuild":
            _rebuild(chosen.database)
            print("Rebuilt the standings.")
        else:
            return _serve(chosen)
    except Damaged as error:
        return _fail(f"{error} {restoring_advice(chosen.database, chosen.backups)}", BAD_SETUP)
    except StorageError as error:
        return _fail(error, BAD_SETUP)
    return 0


def _rebuild(path: Path) -> None:
    import asyncio

    from data.store.core.database import Database
    from data.store.core.integrity import require_existing
    from data.store.league import totals

    async def rebuild() -> None:
        database = await Database.open(path)
        try:
            await database.transact(totals.rebuild)
        finally:
            await database.close()

    require_existing(path)
    asyncio.run(rebuild())


def _serve(chosen: settings.Settings) -> int:
    token = settings.clean_token(chosen.token) or _ask_for_token()
    if not token:
        return BAD_SETUP

    from cogs.host.connecting import Unreachable
    from cogs.host.serve import serve

    try:
        serve(replace(chosen, token=token))
    except Unreachable as error:
        return _fail(error, UNREACHABLE)
    return 0


def _ask_for_token() -> str:
    """Says how to get a token, and at a terminal takes and saves one. Returns an empty string without one."""
    from getpass import getpass

    print(NO_TOKEN, file=sys.stderr)
    if not sys.stdin.isatty():
        return ""
    try:
        token = settings.clean_token(getpass("\nOr paste the token here, and I will save it (it stays hidden): "))
    except EOFError:
        return ""
    if token:
        settings.save_token(token)
    return token


def _fail(error: Exception | str, code: int) -> int:
    print(error, file=sys.stderr)
    return code


if __name__ == "__main__":
    main()
