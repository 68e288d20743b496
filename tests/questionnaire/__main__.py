"""Runs the questionnaire in a channel, with the bot's token and one person who says what they see.

uv run python -m tests.questionnaire CHANNEL
"""

import argparse
import sys
from functools import partial

import aiohttp
import discord

from cogs.host.doctor.channel import examine, read_channel_id, report_cleaning
from cogs.host.doctor.findings import Report, Verdict, unknown
from cogs.host.doctor.run import log_in, run_until_stopped
from data import settings
from tests.questionnaire.dialogue import PATIENCE, Dialogue, NobodyPressed
from tests.questionnaire.made import Made
from tests.questionnaire.rate_limits import TokenEdits
from tests.questionnaire.sending import Sender
from tests.questionnaire.trials import Trials

INVITATION = (
    "**Dimnjak's questionnaire** would like to try a few things here and ask you what you see. "
    "It takes a few minutes, pings you once, and deletes its messages afterwards."
)


async def main(chosen, channel_id):
    token = settings.clean_token(chosen.token)
    report = Report(token)
    intents = discord.Intents(guilds=True, guild_messages=True)
    proxy = settings.proxy_url(chosen)
    async with discord.AutoShardedClient(intents=intents, proxy=proxy, guild_ready_timeout=0.1) as client:
        login = await log_in(client, token)
        report.add("Login", login)
        if login.verdict is Verdict.OK:
            with report.attempt("Trials"):
                await examine(client, channel_id, report, partial(ask_everything, client, report))
    return report.conclude()


async def ask_everything(client, report, channel):
    trace = aiohttp.TraceConfig()
    edits = TokenEdits(trace)
    async with aiohttp.ClientSession(trace_configs=[trace]) as session:
        sender = Sender(client, session, channel.id)
        made = Made(client, channel, sender)
        dialogue = Dialogue(made, sender)
        client.event(dialogue.on_interaction)
        client.event(made.on_message)
        print("Go to the channel and press Start. Ctrl-C stops and cleans up.", file=sys.stderr, flush=True)
        try:
            await dialogue.begin(INVITATION)
            for subject, trial in Trials(client, channel, dialogue, made, sender, edits).in_order().items():
                with report.attempt(subject):
                    report.add(subject, await trial())
        except NobodyPressed:
            report.add("Trials", unknown(f"stopped, since no button was pressed for {PATIENCE // 60} minutes."))
        finally:
            await report_cleaning(report, made.delete_all())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("channel", help="its id or link")
    try:
        sys.exit(run_until_stopped(main(settings.load(), read_channel_id(parser.parse_args().channel))))
    except settings.BadSetting as error:
        parser.error(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
