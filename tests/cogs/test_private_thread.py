"""A table in a private thread that the bot is not in, on the virtual clock."""

TOKEN_DEAD = 16 * 60


async def test_a_whole_game_is_played_on_tokens(club):
    thread = club.private_thread()
    friends = await club.seat(2, channel=thread)
    await club.play_until("result", friends, channel=thread)
    assert "Rematch" in club.board(thread).labels


async def test_a_board_whose_tokens_have_died_catches_up_at_the_next_press(club):
    thread = club.private_thread()
    friends = await club.seat(2, channel=thread, turn_time="24h")
    mover = friends[club.table(thread).deal.turn]
    await club.wait(TOKEN_DEAD)
    await mover.move("dalje", channel=thread)
    assert "says Dalje" not in club.board(thread).text
    await mover.press(club.board(thread), "My cards")
    assert "says Dalje" in club.board(thread).text
