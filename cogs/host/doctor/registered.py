"""What Discord holds for the application, against what this release would give it."""

import aiohttp
import discord

from cogs.common.markup import emoji_name
from cogs.host.connecting import FAILURES
from cogs.host.doctor.findings import Finding, advice, explain, ok, problem
from cogs.host.registration import command_differences
from cogs.transport.internals import Json, proxy_of, request_as_bot
from engine.cards import DECK

PATIENCE = aiohttp.ClientTimeout(total=30)
MOST_EMOJIS = 2000  # that Discord lets an application have
FEW_LOGINS = 100  # enough for a day with a restart every 15 minutes


async def emojis(client: discord.Client) -> Finding:
    names = {emoji.name for emoji in await client.fetch_application_emojis()}
    missing = sum(emoji_name(card) not in names for card in DECK)
    if (excess := len(names) + missing - MOST_EMOJIS) > 0:
        return problem(
            f"there is no room for {missing} of the cards, so all are shown as text.",
            f"In the portal, under Emojis, delete {excess} others.",
        )
    if missing:
        return advice(
            f"{missing} of the {len(DECK)} cards are not uploaded, and until they are, all are shown as text.",
            "A start uploads them. If they stay missing, its log says why.",
        )
    return ok(f"all {len(DECK)} cards are there.")


async def commands(client: discord.Client, wanted: list[Json]) -> Finding:
    differences = await command_differences(client, wanted)
    if not differences:
        return ok(f"the {len(wanted)} registered are this release's.")
    if differences == {"missing": sorted(command["name"] for command in wanted)}:
        return advice("none are registered yet.", "The first start registers them.")
    listed = "; ".join(f"{how}: /{', /'.join(names)}" for how, names in differences.items())
    return problem(
        f"they are not this release's ({listed}).",
        "Restart the bot, and stop any other program or release that uses this token.",
    )


async def gateway(client: discord.Client) -> Finding:
    """A proxy or firewall may pass requests and still block this. Connecting without a login costs none."""
    url = (await request_as_bot(client, "GET", "/gateway/bot", {}))["url"]
    try:
        async with aiohttp.ClientSession(timeout=PATIENCE) as session, session.ws_connect(url, **proxy_of(client)):
            return ok("it can be reached.")
    except FAILURES as error:
        return problem(f"no command can arrive. {explain(error)}", f"Allow WebSocket connections to {url}")


async def logins(client: discord.AutoShardedClient) -> Finding:
    limit = await client.fetch_session_start_limits()
    left = f"{limit.remaining} of {limit.total} are left today"
    if limit.remaining >= FEW_LOGINS:
        return ok(f"{left}.")
    return problem(
        f"only {left}, and Discord resets the token when they run out.",
        f"Find what keeps restarting the bot. The count starts afresh in {limit.reset_after / 3_600_000:.1f} hours.",
    )
