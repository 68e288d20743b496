"""What autocomplete says about a typed start."""

from zoneinfo import ZoneInfo

from data.language.names import printable
from data.language.narration import explain
from data.language.typed_times import readings, time_in_words
from data.language.voice import Voice
from engine.refusal import Refused

CHOICE_LIMIT = 100  # characters, in a choice's name and in its value


def start_choices(say: Voice, typed: str, now: float, zone: ZoneInfo) -> list[tuple[str, str]]:
    """Shows how the text is understood, or else why it is not. Sending that choice gives the whole refusal."""
    if not typed.strip():
        return []
    try:
        return [(time_in_words(say, moment, zone), f"<t:{moment:.0f}>") for moment in readings(typed, now, zone)]
    except Refused as refusal:
        return [(printable(explain(say, refusal).replace("`", ""), CHOICE_LIMIT), typed[:CHOICE_LIMIT])]
