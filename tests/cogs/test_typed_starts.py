"""Autocomplete for a tournament's start."""

from tests.support.standings import manager


async def test_autocomplete_shows_what_was_understood_and_its_choice_sets_that_time(club):
    boss = manager(club)

    async def offered(typed):
        return await boss.member.autocomplete(club.channel, "dimnjak tournament", "starts", typed)

    assert await offered("") == []
    (refusal,) = await offered("some time soon")
    assert refusal["name"].startswith("I cannot read “some time soon”") and len(refusal["name"]) <= 100
    evening, morning = await offered("sledeći petak u pola 9")
    assert evening["name"].startswith("Friday ")
    assert (evening["name"][-11:], morning["name"][-11:]) == ("20:30 UTC+0", "08:30 UTC+0")
    assert await offered(evening["name"]) == [evening]
    await boss.command("dimnjak tournament", starts=evening["value"])
    assert evening["value"].removesuffix(">") in club.public()[-1].text
