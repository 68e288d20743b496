"""Photographs the bot's messages at phone width, in simcord's imitation of the Discord client."""

import json
import shutil
from contextvars import ContextVar
from functools import partialmethod
from io import BytesIO

from PIL import Image
from playwright.async_api import Browser, BrowserType

from data.pictures.cards import card_png
from tests.support.card_assets import card_assets

PHONE = (390, 1100)
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]

BrowserType.launch = partialmethod(BrowserType.launch, executable_path=shutil.which("chromium"), args=OFFLINE)
# The client is reported to enlarge a custom emoji with its heading, which the imitation does not.
HEADINGS = ".text-display :is(h1, h2, h3) .custom-emoji { width: 1.375em; height: 1.375em }"
THEMES = {
    "dark": "",
    "light": """
        :root { color: #2e2f35; --discord-bg: #fff; --discord-text: #2e2f35; --discord-subtle: #5c5e66;
            --discord-muted: #5c5e66; --component-surface: #fbfbfb; --component-border: #dcdde0;
            --discord-control: #f2f3f5; --input-surface: #f2f3f5; --control-border: #dcdde0; --code-text: #2e2f35;
            --code-surface: #ebedef; --entity-text: #2e2f35 }
        .preview-stage { background: #fff }
        .message-content { color: #2e2f35 }
        .component-button:is(.button-style-2, .button-style-5) { background: #ebedef !important; color: #2e2f35 }""",
}
# In a DM the client shows a mention of a server's channel by its name, where the imitation shows the id.
NAME_THE_CHANNEL = """
    new MutationObserver(() => {
        const texts = document.createTreeWalker(document, NodeFilter.SHOW_TEXT);
        while (texts.nextNode()) {
            const text = texts.currentNode;
            if (text.data.includes("<#%(id)d>")) text.data = text.data.replace("<#%(id)d>", "#%(name)s");
        }
    }).observe(document, {childList: true, subtree: true})"""
_theme = ContextVar("theme", default="dark")
_channel = ContextVar("channel")
_new_context = Browser.new_context


async def _styled_context(browser, **options):
    context = await _new_context(browser, **options | {"device_scale_factor": 2})
    css = json.dumps(HEADINGS + THEMES[_theme.get()])
    await context.add_init_script(
        f"const s = new CSSStyleSheet(); s.replaceSync({css}); document.adoptedStyleSheets = [s]"
    )
    await context.add_init_script(NAME_THE_CHANNEL % {"id": _channel.get().id, "name": _channel.get().name})
    return context


Browser.new_context = _styled_context


async def capture(club, friend, message, theme="dark"):
    """The message as this friend sees it, as a Pillow image. simcord has no light theme, so ours is by eye."""
    env = club.env
    _theme.set(theme)
    _channel.set(club.channel)
    in_dm = env.backend.get_channel(message.channel_id).guild_id is None
    viewer = friend.member.user if in_dm else friend.member
    assets = card_assets(env)
    thumbnails = [part["accessory"].get("media") for part in message.parts if "accessory" in part]
    assets |= {media["url"]: ("avatar.png", card_png("JH")) for media in thumbnails if media}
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
