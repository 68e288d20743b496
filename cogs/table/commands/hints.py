"""Hint, for someone who plays against computers alone."""

import asyncio

from cogs.table.messages.table_messages import TableMessages
from data.language.hints import Wording
from engine.live.search import Search
from engine.live.search_process import SearchFailed
from engine.refusal import Refused
from engine.table.events import TookHint

PATIENCE_SECONDS = 1.5  # The first search also has to start its process.


async def hint(search: Search, messages: TableMessages, user_id: int) -> str:
    """The line for the panel. A hint that takes longer is put there when it is ready."""
    live = messages.live
    live.table.require_seat(user_id)
    if not live.table.is_against_computers:
        raise Refused("no_hints")
    thinking = live.services.background.spawn(_think(search, messages, user_id), live.name)
    await asyncio.wait([thinking], timeout=PATIENCE_SECONDS)
    return thinking.result() if thinking.done() else f"💡 {messages.context.scene(user_id).say('panel.thinking')}"


async def _think(search: Search, messages: TableMessages, user_id: int) -> str:
    live, scene, match = messages.live, messages.context.scene(user_id), messages.live.table.match
    assert match and scene.table.deal
    try:
        advice = await search.advise(scene.table.deal) if scene.table.stage == "play" else None
        words = Wording(scene.say, scene.names, scene.faces).hint(advice) if advice else scene.say("panel.no_hint")
    except SearchFailed:
        advice, words = None, scene.say("panel.hint_failed")
    if live.table.deal is not match.deal or not live.table.is_running:
        return ""  # The game has moved on.
    if advice:  # The match is marked before the hint shows, and only if there is one to show.
        await live.send(TookHint(user_id))
    messages.context.readers.tell(live.table, user_id, f"💡 {words}")
    messages.refresh_picks(user_id)
    return f"💡 {words}"
