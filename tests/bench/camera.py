"""Photographs the bot's messages at phone width, in simcord's imitation of the Discord client."""

import shutil
from functools import partialmethod
from io import BytesIO

from PIL import Image
from playwright.async_api import Browser, BrowserType
from simcord.backend.cdn import CDN_BASE

from data.pictures.cards import card_png

PHONE = (390, 1100)
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]

BrowserType.launch = partialmethod(BrowserType.launch, executable_path=shutil.which("chromium"), args=OFFLINE)
_new_context = Browser.new_context
Browser.new_context = lambda self, **options: _new_context(self, **options | {"device_scale_factor": 2})


async def capture(club, friend, message):
    """The message as this friend sees it, as a Pillow image."""
    env = club.env
    in_dm = env.backend.get_channel(message.channel_id).guild_id is None
    viewer = friend.member.user if in_dm else friend.member
    assets = {
        f"{CDN_BASE}/emojis/{emoji.id}.png": (f"{emoji.name}.png", card_png(emoji.name.removeprefix("card_")))
        for emoji in env.backend.application_emojis.values()
    }
    channel = viewer.dm_channel if in_dm else club.channel
    width, height = PHONE
    async with env.preview(
        channel, viewers=[viewer], width=width, height=height, assets=assets, presentation_time=env.now()
    ) as preview:
        shot = await preview.screenshot(target=message.id, allow_incomplete=True)
    return Image.open(BytesIO(shot.png)).convert("RGB")


def side_by_side(images, gap=24):
    size = sum(image.width for image in images) + gap * (len(images) - 1), max(image.height for image in images)
    sheet = Image.new("RGB", size, images[0].getpixel((0, 0)))
    left = 0
    for image in images:
        sheet.paste(image, (left, 0))
        left += image.width + gap
    return sheet
