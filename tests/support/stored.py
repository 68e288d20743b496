"""What a database holds, in its rows and in its bytes."""

import subprocess
import sys

TOTALS = ("standings", "careers", "rating_changes", "rivalries", "winnings")


def file_bytes(folder):
    # Read by another process, because closing a file here would drop SQLite's locks on it.
    script = "import sys; [sys.stdout.buffer.write(open(path, 'rb').read()) for path in sys.argv[1:]]"
    return subprocess.check_output([sys.executable, "-c", script, *folder.glob("*.db"), *folder.glob("*-wal")])


def traces(who, content):
    forms = who.user_id.to_bytes(8, "big"), str(who.user_id).encode(), who.name.encode()
    return [form for form in forms if form in content]


async def everything(database):
    tables = await database.read("SELECT name FROM sqlite_master WHERE type = 'table'")
    names = [name for (name,) in tables if name != "sqlite_sequence"]
    return {name: await database.read(f"SELECT * FROM {name}") for name in names}


async def totals(database):
    return [await database.read(f"SELECT * FROM {table} ORDER BY 1, 2") for table in TOTALS]
