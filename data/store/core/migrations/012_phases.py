"""Running tables become seats, a phase and a clock, and a match keeps what its rematch needs, and titles can be shared.

It works on plain JSON and imports nothing of the engine, so that it stays as it is when the engine changes.
"""

import json
import sqlite3
import time
from contextlib import suppress
from typing import Any

Json = dict[str, Any]

DAY = 24 * 3600
DAMAGED = (ValueError, LookupError, TypeError, AttributeError)  # Such a row is left as it is.
PHASES = {
    "play": "Turns",
    "call": "Call",
    "laying": "Countdown",
    "countdown": "Countdown",
    "reveal": "Race",
    "race": "Race",
    "alone": "RaceAlone",
    "break": "Break",
    "result": "Result",
}
FIXED_SECONDS = {"laying": 3, "countdown": 3, "reveal": 30, "race": 30, "break": 8, "result": 900}


def upgrade(db: sqlite3.Connection) -> None:
    now = time.time()
    for column in "series TEXT", "language TEXT", "options BLOB", "cut_short INTEGER NOT NULL DEFAULT FALSE":
        db.execute(f"ALTER TABLE matches ADD COLUMN {column}")
    db.execute("CREATE INDEX matches_by_series ON matches (series) WHERE series IS NOT NULL")
    _let_places_be_shared(db)
    # Every clock starts afresh now, so the upgrade is no outage.
    db.execute("REPLACE INTO facts VALUES ('heartbeat', ?)", (str(now),))
    for guild_id, options in db.execute("SELECT guild_id, options FROM servers").fetchall():
        with suppress(*DAMAGED):
            upgraded = _encoded(_server_options(json.loads(options)))
            db.execute("UPDATE servers SET options = ? WHERE guild_id = ?", (upgraded, guild_id))
    for key, snapshot, messages in db.execute("SELECT * FROM live_tables").fetchall():
        with suppress(*DAMAGED):
            old = json.loads(snapshot)
            db.execute("UPDATE live_tables SET snapshot = ? WHERE channel_id = ?", (_encoded(_table(old, now)), key))
            notes = _notes(json.loads(messages), old)
            db.execute("UPDATE live_tables SET messages = ? WHERE channel_id = ?", (_encoded(notes), key))
    for key, snapshot in db.execute("SELECT channel_id, snapshot FROM live_tournaments").fetchall():
        with suppress(*DAMAGED):
            tournament = _encoded(_tournament(json.loads(snapshot), now))
            db.execute("UPDATE live_tournaments SET snapshot = ? WHERE channel_id = ?", (tournament, key))


def _let_places_be_shared(db: sqlite3.Connection) -> None:
    """A tied final has several champions, so a place is no longer part of a key."""
    db.execute("ALTER TABLE tournament_places RENAME TO old_places")
    db.execute(
        "CREATE TABLE tournament_places (tournament INTEGER NOT NULL REFERENCES tournaments ON DELETE CASCADE,"
        " place INTEGER NOT NULL, player INTEGER, score INTEGER NOT NULL)"
    )
    db.execute("INSERT INTO tournament_places SELECT * FROM old_places")
    db.execute("DROP TABLE old_places")
    db.execute("CREATE INDEX tournament_places_by_tournament ON tournament_places (tournament, place)")
    db.execute("CREATE INDEX tournament_places_by_player ON tournament_places (player)")


def _encoded(value: Json) -> bytes:
    return json.dumps(value, ensure_ascii=False).encode()


def _server_options(options: Json) -> Json:
    """The old default of Odžačar was stored along with any other setting, so it does not stand for a choice."""
    if options.get("rules", {}).get("odzacar") == "limited":
        del options["rules"]["odzacar"]
    return options


def _table(old: Json, now: float) -> Json:
    kept = ("id", "venue", "language", "options", "fixture", "reactions_refused")
    return {key: old[key] for key in kept if key in old} | {
        "series": old["id"],
        "match_number": old.get("match", 0),
        "seats": [_seat(old, number, now) for number in range(len(old["players"]))],
        "waiting": [_player(player) for player in old.get("waiting", ())],
        "kept_out": old.get("removed", []),
        "phase": _phase(old, now),
        "clock": _clock(old, now),
    }


def _player(old: Json) -> Json:
    if old.get("level"):
        return {"type": "Computer", "name": old["name"], "level": old["level"]}
    return {"type": "Person", "id": old["id"], "name": old["name"]} if old["id"] > 0 else {"type": "Nobody"}


def _seat(table: Json, number: int, now: float) -> Json:
    old, outcome = table["players"][number], table.get("outcome")
    presence = old.get("presence", "here")
    if outcome and number not in outcome["forfeited"]:
        presence = "here"  # Whatever became of them after the result does not change their place in it.
    status: Json = {"type": "Present"}
    if presence == "resigned" and old.get("unrated"):
        status = {"type": "PutOut", "how": "removed", "by": None}
    elif presence == "resigned":
        status = {"type": "Resigned", "how": "leaving"}
    elif outcome and number in outcome["forfeited"]:
        status = {"type": "Resigned", "how": "staying_away"}
    elif presence != "here":
        status = {"type": "Away", "since_wait": 0, "resigns_at": now + 5 * _turn_seconds(table)}
    took_part = not old.get("unseen") and bool(outcome or presence == "resigned" or _has_played(table, number))
    return {"player": _player(old), "status": status, "took_part": took_part, "wants_to_stop": bool(old.get("vote"))}


def _has_played(table: Json, number: int) -> bool:
    """Presses were not stored, so this goes by what they left behind."""
    old, unattended = table["players"][number], table.get("unattended", ())
    actions = table["deal"]["actions"] if table.get("deal") else ()
    has_moved = any(action.get("seat") == number and index not in unattended for index, action in enumerate(actions))
    has_own_turns = old.get("turns", 0) > old.get("covered", 0) + old.get("timeouts", 0)
    return (
        has_moved
        or has_own_turns
        or bool(old.get("vote") or old.get("ready_at"))
        or str(number) in table.get("runs", ())
    )


def _phase(old: Json, now: float) -> Json:
    stage = old.get("stage", "lobby")
    if stage == "lobby":
        return {"type": "Lobby"}
    match: Json = {key: old[key] for key in ("deal", "deal_number", "banked", "made", "unattended") if key in old}
    match["lot"] = old.get("lot", 0)
    if race := old.get("raced_alone"):
        racers = [{"points": points, "grabs": 0, "finds": 0, "first_find": None} for points in race["points"]]
        match["raced_alone"] = {"deal_number": race["deal_number"], "racers": racers}
    phase: Json = {"type": PHASES[stage], "match": match}
    if stage == "call":
        phase["ready"] = {number: now for number, player in enumerate(old["players"]) if player.get("ready_at")}
    elif stage == "alone":
        phase["runs"] = {number: _run(run) for number, run in old.get("runs", {}).items()}
    elif stage == "result":
        phase["earned"] = {key: old[key] for key in ("ratings", "ladder") if key in old}
    return phase


def _run(old: Json) -> Json:
    state = {"type": "RunOver"} if old.get("over") else {"type": "RunWaiting", "elapsed": old.get("clocked", 0)}
    return {"state": state, "grabs": old.get("grabs", [])}


def _turn_seconds(table: Json) -> float:
    return float(table["options"].get("turn_seconds", 60) or 3 * DAY)


def _clock(old: Json, now: float) -> Json:
    stage, turn = old.get("stage", "lobby"), _turn_seconds(old)
    is_solo = len(old["players"]) <= 6 and sum(not player.get("level") for player in old["players"]) == 1
    if stage in FIXED_SECONDS:
        seconds: float = FIXED_SECONDS[stage]
    elif stage == "lobby":
        seconds = 900 if turn < 300 else DAY
    elif is_solo:
        seconds = 7 * DAY
    else:
        seconds = max(turn, DAY) if old.get("call_unseen") else turn
    state: Json = {"type": "Running", "ends_at": now + seconds}
    if stage in ("laying", "reveal"):
        state = {"type": "Standing", "since": now, "seconds_left": seconds}
    return {"wait": old.get("wait", 0), "began_at": now, "length": seconds, "state": state}


def _notes(old: Json, table: Json) -> Json:
    """A ping that has no successor is deleted."""
    messages, leftovers, done = [], old.get("leftovers", []), []
    is_lobby = table.get("stage", "lobby") == "lobby"
    for kind, place in old.get("messages", ()):
        match kind:
            case ["Board" | "Sheet" | "Panel" | "OwnSheet", *_]:
                messages.append([kind, place])
            case ["Ping", wait, *dm_of]:
                messages.append([["YourMove", dm_of[0] if dm_of and dm_of[0] else None, wait], place])
            case ["Invitation", match_number] if is_lobby:
                messages.append([["Invitation", None, match_number], place])
            case ["Invitation" | "AwayPing", *_]:
                leftovers.append(place)
    if old.get("called"):
        done.append(["TableDealt", None])
    if news := old.get("news"):
        done.append(["RaceNews", None, news[1], news[2]])
    channel = {
        "had_bot": old.get("had_bot", False),
        "can_shut_bot_out": old.get("guarded", False),
        "holds_threads": old.get("holds_threads", False),
    }
    notes = {"messages": messages, "leftovers": leftovers, "done": done, "channel": channel}
    if is_lobby and old.get("invited"):
        notes["invited"] = {"occasion": old["occasion"], "by": table["host"], "people": old["invited"]}
    kept = {key: old[key] for key in ("closed_dms", "unreachable") if key in old}
    return notes | kept | {"unaware": old.get("untold", [])}


def _tournament(old: Json, now: float) -> Json:
    new = {key: value for key, value in old.items() if key not in ("clocked_at", "referees", "spared")}
    new["entrants"] = [
        {"id": entrant["id"] or None, "name": entrant["name"], "status": entrant.get("status", "in")}
        for entrant in old.get("entrants", ())
    ]
    if old.get("stage") == "round":  # It gets back the time for which the bot was down.
        new["deadline"] = old["deadline"] + now - old["clocked_at"]
    return new
