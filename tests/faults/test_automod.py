"""A server's AutoMod blocks a screen, as it may under a user install."""

from cogs.transport.errors import ErrorCode
from tests.support.decks import THREE

WHY = "AutoMod blocked my message"


def block(club, method, path, times=1):
    club.env.inject_error(method, path, status=400, code=ErrorCode.BLOCKED_BY_AUTOMOD, times=times)


def explanations(club, friend, channel_id):
    return [shown for shown in club.messages(channel_id, friend) if WHY in shown.text]


async def test_a_blocked_update_is_explained_privately_and_the_move_counts(club):
    ana, boris, _ = await club.seat(3, deck=THREE)
    panel = await ana.press(club.board(), "My cards")
    block(club, "POST", "/interactions/*/callback")
    edits = club.requests("PATCH", f"/channels/{club.channel.id}/*")
    await ana.move("dalje", on=panel)
    assert len(club.table().deal.actions) == 1
    assert [shown.ephemeral for shown in explanations(club, ana, club.channel.id)] == [True]
    assert not explanations(club, boris, club.channel.id)
    assert "Your turn" in panel.text  # the blocked screen was not sent again

    await boris.move("dalje")
    assert "Boris says Dalje" in panel.text
    assert club.requests("PATCH", f"/channels/{club.channel.id}/*") == edits


async def test_a_blocked_answer_to_a_command_is_explained_in_the_persons_language(club):
    ana = club.friend()
    await club.bot.people.change(ana.id, language="sr")
    block(club, "POST", "/interactions/*/callback")
    answer = await ana.command("leaderboard")
    assert answer.ephemeral
    assert "AutoMod ovog servera blokira" in answer.text


async def test_a_blocked_edit_is_not_repeated_and_its_token_shows_the_next_screen(club):
    ana, boris, _ = await club.seat(3, deck=THREE, turn_time="1h")
    block(club, "PATCH", "/webhooks/*")
    as_bot = club.requests("PATCH", f"/channels/{club.channel.id}/*")
    await ana.move("dalje")
    await club.wait(60)
    assert "Ana says Dalje" not in club.board().text

    await boris.move("dalje")
    assert "Boris says Dalje" in club.board().text
    assert club.requests("PATCH", f"/channels/{club.channel.id}/*") == as_bot
