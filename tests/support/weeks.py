"""Four weeks of a weekly night at the club, with no organiser after the first command."""

from collections import Counter, defaultdict
from datetime import datetime
from zoneinfo import ZoneInfo

from tests.support.evening import Evening
from tests.support.friends import ClubPlayer

ZONE = ZoneInfo("Europe/Belgrade")
MONDAY = datetime(2026, 3, 16, 12, tzinfo=ZONE)  # Summer time begins between the second night and the third.
MOVE_SECONDS = 10
KINDS = {
    "open for sign-up": "sign-up",
    "tournament is about to start": "check-in",
    "your table is here": "table",
    "your time ran out": "missed turn",
    "you have missed": "missed turn",
}


class Weeks(Evening):
    async def night(self, *, come, forget=(), walk_off=(), late=(), outage=False):
        """Those who `forget` never check in, and those who `walk_off` do and then press nothing."""
        club, signup = self.club, self.state
        for friend in (*come, *forget, *walk_off):
            await friend.press(self.message(), "Join")
        await club.wait(signup.starts_at - club.now - 5 * 60)
        for friend in (*come, *walk_off):
            await friend.press(self.ping(), "I'm here")
        await club.wait(4 * 60)
        if outage:
            await club.restart(downtime=8 * 3600)
        await club.wait(61)
        for friend in late:
            await friend.press(self.message(), "Join")
        while not self.state.ending:
            for game in self.state.playing:
                thread = self.thread(game.number)
                seated = [friend for friend in (*come, *late) if friend.id in club.table(thread).people]
                player = ClubPlayer(club, seated, channel=thread)
                await player.step()
                if club.table(thread).stage == "call":  # Ready takes no thought.
                    await player.step()
            await club.wait(MOVE_SECONDS)
        ended = self.state
        report = {
            "start": datetime.fromtimestamp(signup.starts_at, ZONE).strftime("%a %d %b %H:%M %z"),
            "ending": ended.ending,
            "players": len({entrant for game in ended.games for entrant in game.seats}),
            "games": len(ended.games),
            "minutes": round((club.now - signup.starts_at) / 60) if ended.games else 0,
        }
        await club.wait(121)
        return report

    def notifications(self):
        """By name and kind: each mention that notifies, and each new DM."""
        club, counts = self.club, defaultdict(Counter)
        names = {str(friend.id): friend.name for friend in club.friends}
        dms = {f"/channels/{channel}/messages": str(user) for user, channel in club.env.backend.dm_channels.items()}
        for request in club.env.http_requests:
            if request.method != "POST" or type(request.json) is not dict:
                continue
            body = request.json.get("data", request.json)
            if request.path in dms:
                counts[names[dms[request.path]]]["cards by DM"] += 1
            for user_id in body.get("allowed_mentions", {}).get("users", ()):
                kind = next((kind for words, kind in KINDS.items() if words in body["content"].lower()), "your move")
                counts[names[user_id]][kind] += 1
        return {name: dict(counts[name]) for name in names.values()}


async def four_weeks(club, **options):
    """Returns a report of each night, and everyone's notifications."""
    await club.servers.change(club.guild.id, time_zone=ZONE.key)
    await club.restart(downtime=MONDAY.timestamp() - club.now)
    weeks = Weeks(club)
    regulars = [club.friend(name) for name in ("Ana", "Boris", "Ceca", "Dejan", "Ema", "Filip", "Goca")]
    forgetful, no_show, late, listener, _ = map(club.friend, ("Forgetful", "No-show", "Late", "Listener", "Bystander"))
    for friend in (*regulars[:4], listener):
        await friend.command("dimnjak notify")
    await weeks.organiser.command("dimnjak tournament", starts="friday 20:00", weekly=True, **options)
    nights = [
        await weeks.night(come=regulars, forget=[forgetful], walk_off=[no_show], late=[late]),
        await weeks.night(come=regulars, outage=True),
        await weeks.night(come=regulars[:2], forget=[forgetful]),
        await weeks.night(come=regulars[:4], late=[late]),
    ]
    return nights, weeks.notifications()
