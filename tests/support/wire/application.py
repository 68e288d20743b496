"""The application's settings in the developer portal. The defaults are those of a careful host."""

from dataclasses import asdict, dataclass, field

from tests.support.wire.permissions import BOT_PERMISSIONS

GUILD_INSTALL, USER_INSTALL = "0", "1"


def _guild_params():
    return {"scopes": ["applications.commands", "bot"], "permissions": str(BOT_PERMISSIONS.value)}


def _both_installs():
    return {
        GUILD_INSTALL: {"oauth2_install_params": _guild_params()},
        USER_INSTALL: {"oauth2_install_params": {"scopes": ["applications.commands"], "permissions": "0"}},
    }


@dataclass(slots=True)
class Application:
    """Each field holds its JSON. One that is None is left out, or is null where the docs allow that."""

    install_params: dict | None = field(default_factory=_guild_params)
    integration_types_config: dict = field(default_factory=_both_installs)
    custom_install_url: str | None = None
    interactions_endpoint_url: str | None = None  # the wire never calls it, so interactions are lost
    privacy_policy_url: str | None = "https://example.invalid/privacy"
    terms_of_service_url: str | None = "https://example.invalid/terms"
    bot_public: bool = True
    bot_require_code_grant: bool = False
    flags: int = 0

    def json(self, bot):
        return {
            "id": str(bot.id),
            "name": bot.name,
            "description": "",
            "icon": None,
            "bot": bot.json(),
            "owner": bot.json(),
            "team": None,
            "verify_key": "",
            "flags_new": str(self.flags),
            "interactions_endpoint_url": None,
            **{name: value for name, value in asdict(self).items() if value is not None},
        }
