"""Who can share what, and where."""

import discord

from tests.support import daily
from tests.support.solo import play_out


async def test_share_posts_nothing_where_the_person_may_not_write(club):
    await daily.begin(club)
    read_only = {club.guild.default_role: discord.PermissionOverwrite(send_messages=False)}
    news = club.guild.create_text_channel("news", overwrites=read_only)
    admin, ana = (
        club.friend(roles=[club.guild.create_role("Admin", permissions=discord.Permissions.all())]),
        club.friend(),
    )
    post = await admin.command("leaderboard", by="daily", channel=news)
    assert not post.ephemeral
    member = club.env.bot.get_guild(club.guild.id).get_member(ana.id)
    assert member is None or not club.env.bot.get_channel(news.id).permissions_for(member).send_messages
    sheet = await daily.solve(ana, await ana.press(post, "Play today's puzzle"))
    shared = await ana.press(sheet, "Share")
    assert shared.ephemeral, shared.text


async def test_each_player_can_share_their_own_accuracy(club):
    ana, boris = friends = await club.seat(2)
    await club.play_until("result", friends)
    board = club.board()
    await ana.press(await ana.press(board, "Review"), "Share")
    second = await boris.press(await boris.press(board, "Review"), "Share")
    assert not second.ephemeral, second.text


async def test_a_report_from_another_place_is_shared_without_a_button_that_would_be_refused(club):
    hello = await club.move_to_new_server()
    ana = club.friend()
    await ana.dm_command("dimnjak new")
    await play_out(ana, game := await ana.press(hello, "Play now"))
    post = await ana.press(await ana.press(game, "Review"), "Share")
    assert not post.ephemeral
    assert "Review" not in post.labels
