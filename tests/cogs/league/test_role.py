import discord
import pytest

from tests.support.league import DAY, SOON, announcements, close_by_hand, erase, league_page, overwrite, wins_season

ROLE_REQUESTS = "*", "/guilds/*/members/*/roles/*"


class Scene:
    """From the top: the bot's role, the admin's, and the champion's. Ana has won the open season."""

    def __init__(self, club):
        self.club, self.backend, self.stored = club, club.env.backend, club.env.backend.get_guild(club.guild.id)
        may = discord.Permissions(manage_guild=True, manage_roles=True)
        self.role, self.admins = club.guild.create_role("Šampion"), club.guild.create_role("Uprava", permissions=may)
        (self.bots,) = self.stored.members[club.env.bot.user.id].role_ids
        for role_id, position in ((self.role.id, 10), (self.admins.id, 20), (self.bots, 30)):
            self.edit(role_id, position=position)
        self.boss, self.ana = club.friend("Gazda", roles=[self.admins]), club.friend("Ana")

    def edit(self, role_id, **changes):
        self.backend.edit_role(self.club.guild.id, role_id, changes)

    async def choose(self, role=None):
        return await self.boss.choose(await league_page(self.boss), role or self.role, "league:role")

    def holders(self, role=None):
        members = self.stored.members
        return [
            f.name for f in self.club.friends if f.id in members and (role or self.role).id in members[f.id].role_ids
        ]


@pytest.fixture
async def scene(club):
    scene = Scene(club)
    await wins_season(club, scene.ana, scene.boss)
    return scene


async def test_the_role_follows_the_champion_and_the_setting(club, scene):
    await scene.choose()
    await close_by_hand(club, scene.boss)
    assert (scene.holders(), f"<@&{scene.role.id}>" in announcements(club)[0].text) == (["Ana"], True)
    await close_by_hand(club, scene.boss)  # nobody has played
    await club.restart(downtime=DAY)
    await club.wait(SOON)
    assert (scene.holders(), club.requests(*ROLE_REQUESTS)) == (["Ana"], 1)
    await wins_season(club, club.friend("Ceca"), scene.boss)
    await close_by_hand(club, scene.boss)
    assert scene.holders() == ["Ceca"]

    other = club.guild.create_role("Kralj")
    page = await scene.choose(other)
    await club.wait(SOON)
    assert (scene.holders(), scene.holders(other)) == ([], ["Ceca"])
    await scene.boss.press(page, "No role")
    await club.wait(SOON)
    assert (scene.holders(other), club.count("role_holders")) == ([], 0)


SPOILERS = {
    "has permissions": lambda s: s.edit(s.role.id, permissions=discord.Permissions(kick_members=True).value),
    "a channel's permissions": lambda s: overwrite(s.club, s.club.channel, s.role, allow=["manage_messages"]),
    "by hand": lambda s: s.edit(s.role.id, managed=True),
    "moved up": lambda s: s.edit(s.role.id, position=25),
}


@pytest.mark.parametrize("fault", SPOILERS)
async def test_an_unfit_role_is_not_given_and_cannot_be_chosen(club, scene, fault):
    await scene.choose()
    SPOILERS[fault](scene)
    await close_by_hand(club, scene.boss)
    assert club.requests(*ROLE_REQUESTS) == 0
    assert fault.replace("moved up", "no longer below") in announcements(club)[0].text
    await scene.boss.press(await league_page(scene.boss), "No role")
    refusal = await scene.choose()
    assert (refusal.ephemeral, fault.replace("moved up", "You could not give") in refusal.text) == (True, True)
    assert "**Champion's role:** none" in (await league_page(scene.boss)).text


async def test_manage_server_alone_cannot_choose_a_role(scene):
    scene.edit(scene.admins.id, permissions=discord.Permissions(manage_guild=True).value)
    assert "that takes Manage Roles" in (await scene.choose()).text


async def test_manage_roles_is_asked_for_only_with_a_role_and_the_role_waits_for_it(club, scene):
    scene.edit(scene.bots, permissions=0)
    assert "Manage Roles" not in (await league_page(scene.boss)).text
    assert "I need Manage Roles" in (await scene.choose()).text
    await close_by_hand(club, scene.boss)
    scene.edit(scene.bots, permissions=discord.Permissions(manage_roles=True).value, position=5)
    await club.wait(SOON)
    assert "only roles below my own" in (await league_page(scene.boss)).text
    assert club.requests(*ROLE_REQUESTS) == 0
    scene.edit(scene.bots, position=30)
    await club.wait(SOON)
    assert scene.holders() == ["Ana"]


async def test_a_champion_who_left_gets_it_on_returning_and_an_erased_one_loses_it(club, scene):
    await scene.choose()
    club.guild.remove_member(scene.ana.member)
    await close_by_hand(club, scene.boss)
    club.guild.add_member(scene.ana.member.user)
    await scene.ana.command("dimnjak stats")
    await club.wait(SOON)
    assert scene.holders() == ["Ana"]
    await erase(club, scene.ana)
    assert (scene.holders(), club.count("role_holders")) == ([], 0)


@pytest.mark.parametrize(("status", "wait"), [(503, 60), (403, 3700)])
async def test_a_failed_request_is_repeated_without_haste(club, scene, status, wait):
    await scene.choose()
    club.env.inject_error("PUT", ROLE_REQUESTS[1], status=status, code=0, times=1)
    await close_by_hand(club, scene.boss)
    assert scene.holders() == []
    await club.wait(wait)
    assert (scene.holders(), club.requests(*ROLE_REQUESTS)) == (["Ana"], 2)


@pytest.mark.parametrize("how", ["leaves and rejoins", "a moderator takes it"])
async def test_a_new_title_gives_the_role_to_a_champion_who_has_lost_it(club, scene, how):
    await scene.choose()
    await close_by_hand(club, scene.boss)
    if how == "leaves and rejoins":
        club.guild.remove_member(scene.ana.member)
        club.guild.add_member(scene.ana.member.user)
    else:
        scene.stored.members[scene.ana.id].role_ids.remove(scene.role.id)
    await wins_season(club, scene.ana, scene.boss)
    await club.wait(SOON)
    assert scene.holders() == []
    await close_by_hand(club, scene.boss)
    assert scene.holders() == ["Ana"]


async def test_a_role_that_cannot_be_checked_is_refused_and_the_bot_offers_one_of_its_own(club, scene):
    scene.edit(scene.bots, permissions=discord.Permissions(manage_roles=True).value)
    overwrite(club, club.guild.create_text_channel("uprava"), club.guild.default_role, deny=["view_channel"])
    refusal = await scene.choose()
    assert "hidden from me" in refusal.text
    assert "**Champion's role:** none" in (await league_page(scene.boss)).text

    scene.edit(scene.admins.id, permissions=discord.Permissions(manage_guild=True).value)
    assert "you need Manage Roles" in (await scene.boss.press(refusal, "Make a role")).text
    scene.edit(scene.admins.id, permissions=discord.Permissions(manage_guild=True, manage_roles=True).value)
    await scene.boss.press(refusal, "Make a role")
    (made,) = [role for role in scene.stored.roles.values() if role.name == "Dimnjak champion"]
    assert (made.permissions, f"<@&{made.id}>" in refusal.text, refusal.labels) == (0, True, [])
    await close_by_hand(club, scene.boss)
    assert scene.holders(made) == ["Ana"]


async def test_the_league_page_offers_to_make_a_role_until_there_is_one(club, scene):
    await scene.boss.press(await league_page(scene.boss), "Make a role")
    (made,) = [role for role in scene.stored.roles.values() if role.name == "Dimnjak champion"]
    page = await league_page(scene.boss)
    assert f"<@&{made.id}>" in page.text
    assert "Make a role" not in page.labels
