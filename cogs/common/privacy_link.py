"""The button that leads to the privacy policy."""

from discord import Interaction

from cogs.transport.clicks import Click
from cogs.transport.parts import Part, button, link
from data.language.voice import Voice
from engine.options import Language

LONGEST_URL = 512  # on a button


class ReadPrivacy(Click, frozen=True):
    ID = "privacy"
    language: Language
    section: int = 0
    opens: int = 0  # 1 on another screen, which the page must not replace


def privacy_button(say: Voice, interaction: Interaction) -> Part:
    """To the host's policy, or else to this project's page. An address that Discord refused would cost the screen."""
    application = interaction.client.application
    url = (application and application.privacy_policy_url) or ""
    if url.startswith(("https://", "http://")) and len(url) <= LONGEST_URL:
        return link(say("privacy.policy"), url)
    return button(say("privacy.policy"), ReadPrivacy(say.language, opens=1).id)
