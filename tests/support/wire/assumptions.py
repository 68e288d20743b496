"""What the wire does where Discord's docs are silent. Every field may be changed while it runs."""

from dataclasses import dataclass

from tests.support.wire.permissions import IN_OTHERS_DMS, Permission


@dataclass(slots=True)
class Assumptions:
    # `app_permissions` in a private thread that the bot is not in. None gives the parent's, as for a member.
    app_permissions_outside_thread: Permission | None = None
    # The same in a server that the bot is not in.
    app_permissions_without_bot: Permission = IN_OTHERS_DMS
    # Whether a voice chat's messages and reactions reach a bot that lacks Connect.
    voice_events_without_connect: bool = False
    # How many active threads a server may have. The docs say only that there is a cap.
    most_active_threads: int = 1000
    # Whether a new message adds to its thread those whom it pings.
    pings_join_threads: bool = True
    # Whether a user install lets the bot write to a person with whom it shares no server.
    user_install_allows_dms: bool = False
    # Whether the tokens that a server's install gave out die when the server removes the app.
    removal_ends_tokens: bool = False
    # Whether a timed-out member can press buttons, for which the docs name no permission.
    clicks_while_timed_out: bool = False
    # Whether a person can tap a message again before the last tap is answered. The client is said to prevent it.
    taps_overlap: bool = True
    # Whether the labels of buttons count toward a message's 4,000 characters.
    labels_count_as_text: bool = False
    # How many components a message may have. The docs say 40.
    most_components: int = 40
    # Whether a file can be added to a message by an edit through a token, and by an update that answers a click.
    files_by_token_edit: bool = True
    files_by_update: bool = True
    # Whether a token edit keeps an application's emojis in text, where it would otherwise leave their names.
    emojis_survive_token_edit: bool = True
    # Whether `enforce_nonce` returns the earlier message.
    nonce_returns_first: bool = True
    # Whether token edits and follow-ups share the unpublished limit of a channel's webhooks.
    webhook_limit: bool = False
    # A request without a bot's User-Agent "may" be blocked. discord.py sends none with an interaction's token.
    user_agent_with_bot_token: bool = True
    user_agent_with_interaction_token: bool = False
