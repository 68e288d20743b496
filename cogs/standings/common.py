"""What the commands about results have in common."""

import asyncio
import io
from zipfile import ZIP_DEFLATED, ZipFile

from cogs.answers import Interaction
from cogs.gate import Allowance
from cogs.screens.markup import NAME_LIMIT, literal
from cogs.screens.parts import Screen, download, screen, text
from data.language.voice import Voice
from engine.refusal import Refused

LONG_JOBS_A_MINUTE = 3
UPLOAD_BYTES = 8_000_000  # under Discord's limit for any server


def server_of(interaction: Interaction) -> int:
    if interaction.guild_id is None:
        raise Refused("server_only")
    return interaction.guild_id


def shown_name(say: Voice, name: str, limit: int = NAME_LIMIT) -> str:
    return literal(name or say("word.erased"), limit)


class LongJobs:
    """Exports and erasures take a while, so each person gets only a few of a kind in a minute."""

    def __init__(self) -> None:
        self._allowance = Allowance(LONG_JOBS_A_MINUTE, 60)

    def admit(self, interaction: Interaction) -> None:
        if not self._allowance.take(interaction.user.id):
            raise Refused("too_many_jobs", n=LONG_JOBS_A_MINUTE)


async def file_screen(words: str, name: str, content: bytes) -> Screen:
    if len(content) > UPLOAD_BYTES:
        name, content = f"{name}.zip", await asyncio.to_thread(_zipped, name, content)
    return screen(text(words), download(name), files=((name, content),))


def _zipped(name: str, content: bytes) -> bytes:
    file = io.BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return file.getvalue()
