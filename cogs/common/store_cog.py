"""The base of the cogs that show or change what is stored: results, settings and puzzles."""

import asyncio
import io
from collections import defaultdict
from dataclasses import dataclass
from zipfile import ZIP_DEFLATED, ZipFile

from discord import Interaction
from discord.ext import commands

from cogs.common.languages import VoiceFor
from cogs.common.places import server_of
from cogs.transport.answers import Answers
from cogs.transport.installs import in_own_dm, is_forced_private
from cogs.transport.parts import download, screen, text
from data.language.voice import Voice
from data.store.core.database import Database
from data.store.core.servers import Servers
from engine.live.clock import Allowance, Clock
from engine.options import Language
from engine.refusal import Refused

LONG_JOBS_A_MINUTE = 3
UPLOAD_BYTES = 8_000_000  # under Discord's limit for any server


@dataclass(frozen=True, kw_only=True)
class Basics:
    """What every `StoreCog` is built from."""

    answers: Answers
    voice: VoiceFor
    database: Database
    servers: Servers
    clock: Clock


@dataclass(eq=False)
class StoreCog(commands.Cog):
    basics: Basics

    def __post_init__(self) -> None:
        self.answers = self.basics.answers
        self.voice = self.basics.voice
        self.database = self.basics.database
        self.servers = self.basics.servers
        self.clock = self.basics.clock
        self._long_jobs: dict[str, Allowance] = defaultdict(lambda: Allowance(self.clock, LONG_JOBS_A_MINUTE, 60))

    def public_voice(self, interaction: Interaction, usual: Language | None = None) -> Voice:
        """The voice for what the whole channel sees. Where only the caller will see it, that is their own."""
        if in_own_dm(interaction) or is_forced_private(interaction):
            return self.voice(interaction, usual)
        return Voice(self.servers.language(server_of(interaction)))

    def managers_voice(self, interaction: Interaction) -> Voice:
        """Unlike `voice`, it ignores any table's language, so that a change of the server's shows at once."""
        return self.voice(interaction, self.servers.language(server_of(interaction)))

    def admit_long_job(self, interaction: Interaction, kind: str) -> None:
        """Refuses someone who has asked for too many jobs of this kind, such as exports, within a minute."""
        if not self._long_jobs[kind].take(interaction.user.id):
            raise Refused("too_many_jobs", n=LONG_JOBS_A_MINUTE)

    async def finish_with_file(self, interaction: Interaction, words: str, name: str, content: bytes) -> None:
        """Completes a deferred answer with a download, which is zipped if it would be too large."""
        if len(content) > UPLOAD_BYTES:
            content = await asyncio.to_thread(_zipped, name, content)
            name = f"{name}.zip"
        refused = self.voice(interaction)("refused.file")
        shown = screen(text(words), download(name), files=((name, content),), without_files=refused)
        await self.answers.update(interaction, shown)


def _zipped(name: str, content: bytes) -> bytes:
    file = io.BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return file.getvalue()
