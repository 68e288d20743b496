"""The messages that notify people."""

from cogs.table.clicks import Notify
from cogs.table.kinds import Occasion
from cogs.table.screens.board import call_buttons
from cogs.table.screens.result import race_summary, review_button
from cogs.table.screens.scene import Scene
from cogs.transport.parts import Part, Screen, Style, button, link, row, screen, text


def turn(scene: Scene, people: tuple[int, ...]) -> Screen:
    table = scene.table
    assert table.deal
    if table.may_race_alone:
        words = scene.say("ping.alone", mentions=_mentions(people)) + scene.clock()
        return _ping(people, words, *call_buttons(scene, "ping"))
    press = call_buttons(scene, "ping") if table.stage == "call" else [scene.button("hand")]
    return _ping(people, scene.say(f"ping.{table.deal.phase}", mentions=_mentions(people)), *press)


def turn_by_dm(scene: Scene, user_id: int, board_url: str) -> Screen:
    table = scene.table
    assert table.deal
    words = scene.say(
        "ping.by_dm" if table.stage == "call" and not table.may_race_alone else "ping.turn",
        mentions=_mentions((user_id,)),
    )
    press = scene.button("alone", Style.PRIMARY) if table.may_race_alone else scene.button("hand")
    return _ping((user_id,), words, press, link(scene.say("button.table"), board_url))


def away(scene: Scene, seat: int) -> Screen:
    player = scene.table.players[seat]
    person = (player.id,)
    back = scene.button("hand", Style.GO) | {"label": scene.say("button.back")}
    return _ping(
        person, scene.say("ping.away_long" if player.untold else "ping.away", mentions=_mentions(person)), back
    )


def race_news(scene: Scene, people: tuple[int, ...]) -> Screen:
    table = scene.table
    assert table.raced_alone
    review = review_button(scene, table.raced_alone.deal_number)
    return _ping(people, f"{_mentions(people)} {race_summary(scene)}".lstrip(), review)


def invitation(scene: Scene, people: tuple[int, ...], occasion: Occasion) -> Screen:
    table, say, mentions = scene.table, scene.say, _mentions(people)
    if occasion == "dealt":
        return _ping(people, say("ping.dealt", mentions=mentions), scene.button("hand", Style.PRIMARY))
    host = scene.names[table.seated(table.host)]
    words = say(f"invitation.{occasion}", mentions=mentions, host=host)
    opt_out = [button(say("button.notify_off"), Notify("off").id)] if occasion == "notify" else []
    return _ping(people, words, scene.button("join", Style.PRIMARY, "ping"), *opt_out)


def _ping(people: tuple[int, ...], words: str, *buttons: Part) -> Screen:
    return Screen(screen(text(words), row(*buttons)).parts, pings=people)


def _mentions(people: tuple[int, ...]) -> str:
    return " ".join(f"<@{user_id}>" for user_id in people)
