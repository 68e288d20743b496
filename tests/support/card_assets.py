from simcord.backend.cdn import CDN_BASE

from data.pictures.cards import card_png


def card_assets(env):
    """The cards' emojis for simcord's preview, which fetches nothing from the network."""
    return {
        f"{CDN_BASE}/emojis/{emoji.id}.png": (f"{emoji.name}.png", card_png(emoji.name.removeprefix("card_")))
        for emoji in env.backend.application_emojis.values()
    }
