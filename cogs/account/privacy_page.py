"""This project's privacy page, section by section, for when the host has published none of their own."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from discord import Interaction

from cogs.common.privacy_link import ReadPrivacy
from cogs.transport.answers import Answers
from cogs.transport.parts import Accent, Screen, box, button, row, screen, text
from data.language.voice import Voice

PAGE = Path(__file__).parents[2] / "docs/privacy.md"


@dataclass
class PrivacyPage:
    answers: Answers

    async def on_click(self, interaction: Interaction, click: ReadPrivacy) -> None:
        answer = self.answers.tell if click.opens else self.answers.update
        await answer(interaction, _screen(Voice(click.language), click.section))


def _screen(say: Voice, section: int) -> Screen:
    count = len(_sections())
    section = min(max(section, 0), count - 1)  # a button may be from a release with more sections
    return screen(
        box(text(_sections()[section], f"-# {section + 1}/{count}"), accent=Accent.GREY),
        row(
            button(say("privacy.previous"), ReadPrivacy(say.language, section - 1).id, enabled=section > 0),
            button(say("privacy.next"), ReadPrivacy(say.language, section + 1).id, enabled=section + 1 < count),
        ),
    )


@cache
def _sections() -> list[str]:
    """In Discord's markdown, which has neither tables nor relative links, and keeps every line break."""
    page = re.sub(r"\[([^]]+)]\((?!https:)[^)]+\)", r"\1", PAGE.read_text("utf-8").strip())
    page = "\n\n".join(
        _as_list(block) if block.startswith("|") else re.sub(r"\n(?!- ) *", " ", block) for block in page.split("\n\n")
    )
    introduction, first, *others = (re.sub(r"(?m)^#+ ", "### ", part) for part in re.split(r"\n\n(?=## )", page))
    return [f"{introduction}\n{first}", *others]


def _as_list(table: str) -> str:
    (_, _, *headings), _, *rows = ([cell.strip() for cell in line[1:-1].split("|")] for line in table.splitlines())
    return "\n".join(
        f"- **{subject}**: {main}"
        + "".join(f". *{heading}:* {cell}" for heading, cell in zip(headings, more, strict=True))
        for subject, main, *more in rows
    )
