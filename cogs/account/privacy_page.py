"""The button to the privacy policy, and this project's own page for when the host has published none."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from discord import Interaction

from cogs.common.paging import page_buttons
from cogs.transport.answers import Answers
from cogs.transport.clicks import Click
from cogs.transport.parts import Accent, Part, Screen, box, button, link, row, screen, text
from data.language.voice import Voice
from data.store.core.paging import nearest_page
from engine.options import Language

PAGE = Path(__file__).parents[2] / "docs/privacy.md"
LONGEST_URL = 512  # that Discord takes on a button


class ReadPrivacy(Click, frozen=True):
    ID = "privacy"
    language: Language
    section: int = 0
    as_new_message: int = 0  # It is 1 if the button is on another screen, which the page must not replace.


def privacy_button(say: Voice, interaction: Interaction) -> Part:
    """Links to the host's policy if its address is sound, since Discord refuses a whole screen for one bad link."""
    application = interaction.client.application
    url = (application and application.privacy_policy_url) or ""
    if url.startswith(("https://", "http://")) and len(url) <= LONGEST_URL:
        return link(say("privacy.policy"), url)
    return button(say("privacy.policy"), ReadPrivacy(say.language, as_new_message=1).id)


@dataclass
class PrivacyPage:
    answers: Answers

    async def on_click(self, interaction: Interaction, click: ReadPrivacy) -> None:
        answer = self.answers.tell if click.as_new_message else self.answers.update
        await answer(interaction, _screen(Voice(click.language), click.section))


def _screen(say: Voice, section: int) -> Screen:
    count = len(_sections())
    section = nearest_page(section, count)
    labels = say("privacy.previous"), say("privacy.next")
    return screen(
        box(text(_sections()[section], f"-# {section + 1}/{count}"), accent=Accent.GREY),
        row(*page_buttons(labels, section, count, lambda to: ReadPrivacy(say.language, to).id)),
    )


@cache
def _sections() -> list[str]:
    """Rewrites the page in Discord's markdown, which has no tables or relative links, and keeps every line break."""
    page = PAGE.read_text("utf-8").strip()
    page = re.sub(r"\[([^]]+)]\((?!https:)[^)]+\)", r"\1", page)  # a relative link becomes its text
    blocks = [_as_list(block) if block.startswith("|") else _unwrapped(block) for block in page.split("\n\n")]
    sections = re.split(r"\n\n(?=## )", "\n\n".join(blocks))
    introduction, first, *others = [re.sub(r"(?m)^#+ ", "### ", section) for section in sections]
    return [f"{introduction}\n{first}", *others]


def _unwrapped(block: str) -> str:
    """Joins the lines of a paragraph, or of each item of a list."""
    return re.sub(r"\n(?!- ) *", " ", block)


def _as_list(table: str) -> str:
    """Makes an item of each row. From the third column on, a cell is introduced by its heading."""
    headings, _rule, *rows = [[cell.strip() for cell in line[1:-1].split("|")] for line in table.splitlines()]
    items = []
    for subject, main, *more in rows:
        details = [f"*{heading}:* {cell}" for heading, cell in zip(headings[2:], more, strict=True)]
        items.append(". ".join([f"- **{subject}**: {main}", *details]))
    return "\n".join(items)
