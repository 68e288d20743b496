import pytest

from engine.record import read_record, record_of, replay, write_record


def assert_finished(club, channel=None):
    table, board = club.table(channel), club.board(channel)
    assert board.labels == ["Rematch", "Review"]
    for player, points in zip(table.players, table.banked, strict=True):
        assert f"**{player.name}** · {points} point" in board.text
    assert sum(table.banked) > 0
    record = read_record(write_record(record_of(table.deal, [player.name for player in table.players])))
    assert list(replay(record))[-1] == table.deal
    assert [shown.id for shown in club.public(channel)] == [board.id]


@pytest.mark.parametrize("players", [2, 4, 11])
@pytest.mark.parametrize(("by", "grabac"), [("buttons", "buttons"), ("commands", "buttons"), ("buttons", "reactions")])
async def test_whole_game(club, players, by, grabac):
    friends = await club.seat(players, by=by, grabac=grabac)
    await club.play_until("result", friends, by=by)
    assert_finished(club)
    assert all(len(friend.dms) == 1 for friend in friends)
