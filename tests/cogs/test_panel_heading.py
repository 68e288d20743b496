"""Every panel names its table's place and rivals."""


async def test_from_the_deal_to_the_result_and_after_resigning(club):
    ana, boris, *others = friends = await club.seat(5, deals="2")
    heading, stages = f"-# <#{club.channel.id}> · against Boris, Ceca, Dejan and 1 more\n", set()
    for friend in others:
        await friend.resign()
    assert others[0].dms[-1].text.startswith(f"-# <#{club.channel.id}> · against Ana, Boris, Dejan and 1 more\n")
    while "break" not in stages:
        stages.add(club.table().stage)
        assert ana.dms[-1].text.startswith(heading)
        await club.step(friends[:2])
    await boris.resign()
    assert ana.dms[-1].text.startswith(heading) and club.table().stage == "result"
    assert stages >= {"play", "call", "race", "break"}
