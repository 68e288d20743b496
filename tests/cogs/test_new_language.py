"""A language that is added as one catalogue, with no code."""

import re

import pytest

from tests.support.catalogues import in_greek_letters as translated
from tests.support.catalogues import installed, made_up
from tests.support.club import open_club

NAME = "Ξενικά"
XENIC = made_up({"language.name": NAME, "language.discord_locales": "el"})
SHOWN_FIELDS = ("content", "label", "placeholder", "description")
# Emojis, mentions, times, `commands`, the people, and the other languages' own names
NO_WORDS = re.compile(r"<[^<>\s]+>|`.*?`|\b(?:Ana|Boris|English|Srpski|Српски)\b")


def shown_in(body):
    if isinstance(body, dict):
        yield from (body[field] for field in SHOWN_FIELDS if isinstance(body.get(field), str))
        body = list(body.values())
    if isinstance(body, list):
        for part in body:
            yield from shown_in(part)


def language_menus(board):
    return [part for part in board.parts if part["type"] == 3][2:]  # after the formats and the computers


@pytest.fixture
async def xenic_club(tmp_path):
    with installed(tmp_path / "catalogues", {"xx.po": XENIC}):
        async with open_club(tmp_path) as club:
            yield club


async def test_a_made_up_language_plays_a_whole_game(xenic_club):
    club = xenic_club
    friends = ana, boris = club.friend(), club.friend()
    await ana.command("dimnjak new", deals="2", ace="low")
    before = len(club.env.http_requests)
    await ana.press(club.board(), NAME)
    await boris.press(club.board(), translated("Join"))
    await ana.choose(club.board(), "easy")
    await ana.press(club.board(), translated("How to play"))
    await boris.press(club.board(), translated("Start"))  # refused, since only the host starts
    await ana.press(club.board(), translated("Start"))
    await club.play_until("result", friends)

    assert club.board().labels == [translated("Rematch"), translated("Review"), translated("Picture")]
    assert translated("Iskra") in club.board().text
    texts = {text for request in list(club.env.http_requests)[before:] for text in shown_in(request.json)}
    assert len(texts) > 100
    assert {text for text in texts if re.search("[a-zčćđšžа-џ]", NO_WORDS.sub("", text), re.IGNORECASE)} == set()


async def test_commands_are_described_in_the_locales_that_the_catalogues_name(xenic_club):
    bodies = [request.json for request in xenic_club.env.http_requests if request.method == "PUT"]
    (command,) = [command for body in bodies for command in body if command["name"] == "dimnjak"]
    assert command["description_localizations"] == {"hr": "Igraj Dimnjak", "el": translated("Play Dimnjak")}


async def test_a_table_goes_on_in_english_when_its_catalogue_is_gone(tmp_path):
    async with open_club(tmp_path) as club:
        with installed(tmp_path / "catalogues", {"xx.po": XENIC}):
            friends = ana, boris = club.friend(), club.friend()
            await ana.command("dimnjak new")
            await boris.press(club.board(), "Join")
            await ana.press(club.board(), NAME)
        await club.restart()
        await ana.command("dimnjak start")
        await club.play_until("result", friends)
        assert club.board().labels == ["Rematch", "Review", "Picture"]


@pytest.mark.parametrize(("added", "menus"), [(2, 0), (3, 1), (22, 1)])
async def test_the_lobby_offers_every_language_within_discords_limits(tmp_path, added, menus):
    codes = [f"x{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"[:added]]
    entry = 'msgctxt "language.name"\nmsgid "English"\nmsgstr "{}"\n'
    header = 'msgid ""\nmsgstr "Plural-Forms: nplurals=1; plural=0;\\n"\n\n'
    files = {f"{code}.po": header + entry.format(code.upper()) for code in codes}
    with installed(tmp_path / "catalogues", files):
        async with open_club(tmp_path) as club:
            ana = club.friend()
            await ana.command("dimnjak new")
            board = club.board()
            assert all(len(part["components"]) <= 5 for part in board.parts if part["type"] == 1)
            assert [len(menu["options"]) <= 25 for menu in language_menus(board)] == [True] * menus
            if menus:
                await ana.choose(board, codes[-1], language_menus(board)[-1]["custom_id"])
            else:
                await ana.press(board, codes[-1].upper())
            assert club.table().language == codes[-1]
