"""Writing requests to a file."""

import orjson

from tests.support.wire import BotProcess, Wire, until
from tests.support.wire.recording import RECORD_VARIABLE
from tests.support.wire.samples import TINY_BOT


async def test_every_request_is_appended_to_the_file_that_the_environment_names(tmp_path, monkeypatch):
    path = tmp_path / "requests.jsonl"
    path.write_text("{}\n")
    monkeypatch.setenv(RECORD_VARIABLE, str(path))
    async with Wire() as wire, BotProcess(wire, tmp_path, TINY_BOT):
        ana = wire.add_user("ana")
        await ana.command(wire.add_channel(), "tiny greet", who=ana, word="zdravo")
        await until(lambda: ana.dm.messages)
    earlier, *lines = map(orjson.loads, path.read_bytes().splitlines())
    assert (earlier, len(lines)) == ({}, wire.counts.requests)
    login, *_, answer, _, letter = lines
    assert (login["method"], login["path"], login["had_body"]) == ("GET", "/users/@me", False)
    assert login["user_agent"].startswith("DiscordBot (")
    assert (answer["query"], answer["content_type"]) == ({"with_response": "1"}, "application/json")
    assert (letter["body"]["content"], letter["parts"]) == ("zdravo", [["files[0]", "card.png"]])
