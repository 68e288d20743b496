"""The questions, answers and log of `/dimnjak-admin`."""

from typing import Literal, TypeAlias

from msgspec.structs import replace

from cogs.admin.clicks import AdminClick, Bar, ChooseUndo, Reset, ShowLog, Undo, Void
from cogs.common.markup import shown_name
from cogs.common.paging import page_buttons
from cogs.transport.parts import Accent, Part, Screen, Style, box, button, divider, menu, row, screen, text, timestamp
from data.language.names import player_name, printable
from data.language.voice import Voice
from data.store.league.matches import FinishedMatch, Person
from data.store.league.moderation_log import Action, LogPage, Signature

# What an admin does, as the texts' keys name it. Unlike an action's `kind`, it tells doing from undoing.
Deed: TypeAlias = Literal["void", "restore", "bar", "unbar", "reset", "unreset", "reset_all", "unreset_all"]

_UNDOING: dict[Deed, Deed] = {"void": "restore", "bar": "unbar", "reset": "unreset", "reset_all": "unreset_all"}


def void_question(say: Voice, match: FinishedMatch, in_tournament: bool) -> Screen:
    return _question(say, "void", Void(match.match_id), match=match, public=True, in_tournament=in_tournament)


def bar_question(say: Voice, user_id: int, name: str) -> Screen:
    return _question(say, "bar", Bar.of(user_id, name), name=name)


def reset_question(say: Voice, player: Person | None, admin_id: int) -> Screen:
    if player is None:
        return _question(say, "reset_all", Reset(0), public=True)
    public = _is_public("reset", [player], admin_id)
    return _question(say, "reset", Reset(player.user_id or 0), name=player.name, public=public)


def undo_question(say: Voice, action: Action, admin_id: int) -> Screen:
    deed = _UNDOING[_deed(action)]
    public = _is_public(_deed(action), action.people, admin_id)
    return _question(say, deed, Undo("do", action.number), name=_name(action), match=action.match, public=public)


def outcome(say: Voice, action: Action, *, recomputing: bool = False) -> Screen:
    deed = _latest_deed(action)
    progress = "⏳ " + say("admin.recomputing") if recomputing else say("admin.recomputed")
    undo = button(say("admin.undo"), Undo("ask", action.number).id, enabled=not recomputing)
    return screen(
        box(
            text("### ✅ " + say(f"admin.done.{deed}", name=shown_name(say, _name(action)))),
            text(*_match_lines(say, action.match)),
            text(progress) if action.kind != "bar" else None,
            accent=Accent.GREEN,
        ),
        # Undo lies where its question has Cancel, so a double tap undoes nothing. The buttons are off while
        # recomputing, since the edit that ends it would overwrite whatever they had opened.
        row(None if action.undone else undo, button(say("admin.log"), ShowLog(0).id, enabled=not recomputing)),
    )


def announcement(say: Voice, action: Action) -> Screen | None:
    """What the channel is told of a reset or of its undoing, if anything."""
    signature = action.undone or action.made
    if not _is_public(_deed(action), action.people, signature.admin.user_id):
        return None
    return screen(box(text(_report(say, action, _latest_deed(action), signature)), accent=Accent.GREY))


def void_notice(say: Voice, action: Action, pings: list[int], in_tournament: bool) -> Screen:
    """What a match's players are told when it is voided or restored."""
    words = text(
        _report(say, action, _latest_deed(action), action.undone or action.made),
        *_match_lines(say, action.match),
        say("admin.void_in_tournament") if in_tournament and not action.undone else None,
        " ".join(f"<@{user_id}>" for user_id in pings),
    )
    return replace(screen(words), pings=tuple(pings))


def log_screen(say: Voice, page: LogPage) -> Screen:
    entries = [part for action in page.actions for part in _entry(say, action)]
    choices = [(str(action.number), _undo_label(say, action)) for action in page.actions if not action.undone]
    labels = say("admin.newer"), say("admin.older")
    where = "-# " + say("admin.page", number=page.number + 1, of=page.pages)
    return screen(
        box(
            text(f"### {say('admin.log_title')}", where if page.pages > 1 else None),
            *entries,
            None if entries else text(say("admin.log_empty")),
            accent=Accent.GREY,
        ),
        row(menu(ChooseUndo().id, choices, say("admin.choose"))) if choices else None,
        row(*page_buttons(labels, page.number, page.pages, lambda to: ShowLog(to).id)),
    )


def scores(say: Voice, match: FinishedMatch) -> list[tuple[str, int]]:
    return [(player_name(say, seat.person.name, computer=seat.is_computer), seat.points) for seat in match.by_place]


def _question(
    say: Voice,
    deed: Deed,
    click: AdminClick,
    *,
    name: str = "",
    match: FinishedMatch | None = None,
    public: bool = False,
    in_tournament: bool = False,
) -> Screen:
    """Asks whether to do this deed, which `click` carries out. `public` warns that the channel will be told."""
    remarks = [] if deed in ("bar", "unbar") else [say("admin.closed_seasons")]
    if deed in _UNDOING:
        remarks.append(say("admin.can_undo"))
    publicity = say("admin.public" if name else "admin.public_all")
    return screen(
        box(
            text("### " + say(f"admin.ask.{deed}", name=shown_name(say, name))),
            text(*_match_lines(say, match)),
            text(say(f"admin.effect.{deed}"), say("admin.void_in_tournament") if in_tournament else None),
            text(f"-# {' '.join(remarks)}" if remarks else None),
            divider() if public else None,
            text(f"📣 {say('admin.players_told') if match else publicity}") if public else None,
        ),
        row(
            button(say("privacy.cancel"), AdminClick().id),
            button(say(f"admin.confirm.{deed}"), click.id, Style.DANGER if deed in _UNDOING else Style.PRIMARY),
        ),
    )


def _is_public(deed: Deed, people: list[Person], admin_id: int | None) -> bool:
    """A channel is told of a void, and when everyone's rating is reset or an admin resets their own."""
    return deed in ("void", "reset_all") or (deed == "reset" and any(person.user_id == admin_id for person in people))


def _deed(action: Action) -> Deed:
    return "reset_all" if action.kind == "reset" and action.player is None else action.kind


def _latest_deed(action: Action) -> Deed:
    return _UNDOING[_deed(action)] if action.undone else _deed(action)


def _name(action: Action) -> str:
    return action.player.name if action.player else ""


def _match_lines(say: Voice, match: FinishedMatch | None) -> list[str]:
    if match is None:
        return []
    seats = ", ".join(f"{shown_name(say, name, 16)}\u00a0**{points}**" for name, points in scores(say, match))
    place = f" · <#{match.channel_id}>" if match.channel_id else ""
    return [f"> {seats}", f"> -# {timestamp(match.finished_at, 'f')}{place}"]


def _entry(say: Voice, action: Action) -> list[Part | None]:
    """One action in the log, with its undoing below it."""
    heading = f"-# #{action.number} · {timestamp(action.made.at, 'f')}"
    parts = [
        divider(),
        text(heading, _report(say, action, _deed(action), action.made), *_match_lines(say, action.match)),
    ]
    if undone := action.undone:
        parts.append(text(f"-# ↩️ {timestamp(undone.at, 'f')}", _report(say, action, _latest_deed(action), undone)))
    return parts


def _report(say: Voice, action: Action, deed: Deed, signature: Signature) -> str:
    """Says who did what, with a warning if the admin played in that match."""
    admin = f"**{shown_name(say, signature.admin.name)}**"
    words = say(f"admin.did.{deed}", admin=admin, name=f"**{shown_name(say, _name(action))}**")
    return f"{words}\n-# ⚠️ {say('admin.own_match')}" if action.match and signature.admin in action.people else words


def _undo_label(say: Voice, action: Action) -> str:
    about = [player_name(say, person.name) for person in action.people if person.number]
    words = [f"#{action.number}", say(f"admin.confirm.{_UNDOING[_deed(action)]}"), ", ".join(about)]
    return printable(" · ".join(filter(None, words)), 50)
