"""Files that people download, and other jobs that take a while."""

import asyncio
import io
from zipfile import ZIP_DEFLATED, ZipFile

from discord import Interaction

from cogs.transport.parts import Screen, download, screen, text
from engine.live.clock import Allowance, Clock
from engine.refusal import Refused

LONG_JOBS_A_MINUTE = 3
UPLOAD_BYTES = 8_000_000  # under Discord's limit for any server


class LongJobs:
    """Exports and erasures take a while, so each person gets only a few of a kind in a minute."""

    def __init__(self, clock: Clock) -> None:
        self._allowance = Allowance(clock, LONG_JOBS_A_MINUTE, 60)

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
