"""The application's settings in the developer portal. A login fetches them all, so these checks cost no request."""

from collections.abc import Callable

from discord import AppInfo, Permissions

from cogs.common.permissions import missing_names
from cogs.host.client import PERMISSIONS
from cogs.host.doctor.findings import Finding, advice, ok, problem

DEFAULT_INSTALL = "In the portal, under Installation > Default Install Settings > Guild Install,"
CONTEXTS = "In the portal, under Installation > Installation Contexts,"


def lacking(needed: Permissions, granted: Permissions) -> str:
    """Names the missing permissions as the portal does, where one of them is in the plural."""
    return missing_names(needed, granted).replace("View Channel", "View Channels")


def _endpoint(application: AppInfo) -> Finding:
    if application.interactions_endpoint_url:
        return problem(
            "one is set, so Discord sends every command and press there, and none to this bot.",
            "In the portal, under General Information, empty Interactions Endpoint URL.",
        )
    return ok("none, so commands come to this bot.")


def _code_grant(application: AppInfo) -> Finding:
    if application.bot_require_code_grant:
        return problem(
            "it is required, so the invite link cannot add the bot to a server.",
            "In the portal, under Bot, turn off Requires OAuth2 Code Grant.",
        )
    return ok("not required.")


def _public(application: AppInfo) -> Finding:
    if application.bot_public:
        return ok("anyone who manages a server can add the bot to it.")
    return advice(
        "off, so only you can add the bot to a server.", "To let others, turn on Public Bot in the portal, under Bot."
    )


def _contexts(application: AppInfo) -> Finding:
    # An application that lists no context at all can be installed in servers.
    if not application.user_integration_config:
        return advice(
            "User Install is off, so nobody can play in a group DM or in a server without the bot.",
            f"{CONTEXTS} tick User Install. Then restart the bot.",
        )
    if not application.guild_integration_config:
        return problem("Guild Install is off, so no server can add the bot.", f"{CONTEXTS} tick Guild Install.")
    return ok("Guild Install and User Install.")


def _default_install(application: AppInfo) -> Finding:
    if application.custom_install_url:
        return advice(
            "the Add App button opens a Custom URL, which is not checked.",
            f"It should ask for the scopes applications.commands and bot, and the permissions {PERMISSIONS.value}.",
        )
    config = application.guild_integration_config
    defaults = (config and config.oauth2_install_params) or application.install_params
    if not defaults:
        return ok("none, so servers add the bot by the invite link that a start prints.")
    permissions = lacking(PERMISSIONS, defaults.permissions)
    if "bot" not in defaults.scopes:  # it implies applications.commands
        return problem(
            "the scope bot is missing, so the Add App button adds the commands without the bot.",
            f"{DEFAULT_INSTALL} add bot to Scopes" + (f", and to Permissions: {permissions}." if permissions else "."),
        )
    if permissions:
        return problem(
            "the Add App button asks for too few permissions.", f"{DEFAULT_INSTALL} add to Permissions: {permissions}."
        )
    if defaults.permissions.administrator:
        return advice(
            "the Add App button asks for Administrator, which the bot does not need.",
            f"{DEFAULT_INSTALL} replace it with: {lacking(PERMISSIONS, Permissions.none())}.",
        )
    return ok("the Add App button adds the bot with the permissions that it needs.")


def _privacy_link(application: AppInfo) -> Finding:
    if application.privacy_policy_url:
        return ok("set, and the bot links to it.")
    return problem(
        "there is none, and Discord's developer terms ask for one.",
        "Publish docs/privacy.md, and put its address in the portal, under General Information > Privacy Policy URL.",
    )


CHECKS: dict[str, Callable[[AppInfo], Finding]] = {
    "Interactions endpoint": _endpoint,
    "OAuth2 code grant": _code_grant,
    "Public Bot": _public,
    "Installation contexts": _contexts,
    "Default install": _default_install,
    "Privacy link": _privacy_link,
}
