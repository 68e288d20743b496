"""A bare discord.py bot, on which the wire's own tests run."""

import asyncio
import io
import multiprocessing
import os
import time
from concurrent.futures import ProcessPoolExecutor

import discord
from discord import app_commands, ui


class TinyBot(discord.AutoShardedClient):
    async def setup_hook(self):
        tree = app_commands.CommandTree(self, allowed_installs=app_commands.AppInstallationType(guild=True, user=True))
        tree.add_command(Tiny())
        tree.add_command(challenge)
        await tree.sync()

    async def before_identify_hook(self, shard_id, *, initial=False):
        """Skip discord.py's pause of 5 s between shards."""

    async def on_interaction(self, interaction):
        if interaction.type is discord.InteractionType.component:
            await interaction.response.edit_message(view=counter(int(interaction.data["custom_id"])))

    async def on_message(self, message):
        print(f"message from {message.author.name}: {message.content!r}")

    async def on_raw_reaction_add(self, event):
        print(f"reaction {event.emoji}")

    async def on_raw_reaction_remove(self, event):
        print(f"removed {event.emoji} of {event.user_id}")

    async def on_raw_reaction_clear_emoji(self, event):
        print(f"cleared {event.emoji}")

    async def on_raw_reaction_clear(self, event):
        print(f"cleared all of {event.message_id}")


class Tiny(app_commands.Group):
    @app_commands.command()
    async def count(self, interaction, start: int = 0):
        await interaction.response.send_message(view=counter(start))

    @app_commands.command()
    async def greet(self, interaction, who: discord.User, word: str):
        await interaction.response.send_message(f"{word} {who.display_name}", ephemeral=True)
        await who.send(word, file=discord.File(io.BytesIO(b"\x00card"), "card.png"))

    @greet.autocomplete("word")
    async def complete_word(self, interaction, typed):
        return [app_commands.Choice(name=f"{typed}avo", value=f"{typed}avo")]

    @app_commands.command()
    async def clocks(self, interaction):
        readings = time.time(), discord.utils.utcnow().timestamp(), time.monotonic()
        await interaction.response.send_message(" ".join(map(str, readings)))

    @app_commands.command()
    async def remind(self, interaction, seconds: int):
        await interaction.response.send_message("later")
        for _ in range(2):
            await asyncio.sleep(seconds)
            await interaction.channel.send("now")

    @app_commands.command()
    async def work(self, interaction):
        await interaction.response.defer()
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            await interaction.followup.send(await asyncio.wrap_future(pool.submit(whose_worker)))


@app_commands.context_menu(name="Challenge")
async def challenge(interaction, who: discord.Member):
    await interaction.response.defer()
    thread = await interaction.channel.create_thread(name=who.display_name, type=discord.ChannelType.public_thread)
    await thread.send(who.mention)
    await thread.edit(archived=True)


def whose_worker():
    return f"worker of {os.getppid()}"


def counter(count):
    view = ui.LayoutView()
    view.add_item(ui.TextDisplay(str(count)))
    view.add_item(ui.ActionRow(ui.Button(label="More", custom_id=str(count + 1))))
    view.stop()
    return view


if __name__ == "__main__":
    intents = discord.Intents(guilds=True, guild_messages=True, guild_reactions=True)
    TinyBot(intents=intents, guild_ready_timeout=0.05, proxy=os.environ.get("HTTPS_PROXY")).run(
        os.environ["DISCORD_TOKEN"]
    )
