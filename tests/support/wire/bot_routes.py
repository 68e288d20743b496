"""The REST routes by which the bot, with its own token, reaches members, channels and messages."""

from tests.support.wire.channel import ChannelType
from tests.support.wire.checks import check_length, require
from tests.support.wire.errors import ApiError, Code
from tests.support.wire.permissions import Permission
from tests.support.wire.routing import Routes
from tests.support.wire.world import audience_in

routes = Routes(by_token=False)
MESSAGES = "/channels/{channel}/messages"
MESSAGE = MESSAGES + "/{message}"
OWN_REACTION = MESSAGE + "/reactions/{emoji}/@me"
ARCHIVE_MINUTES = (60, 1440, 4320, 10080)
NEEDED_TO_START = {
    ChannelType.PUBLIC_THREAD: Permission.CREATE_PUBLIC_THREADS,
    ChannelType.PRIVATE_THREAD: Permission.CREATE_PRIVATE_THREADS,
}


@routes.add("POST", "/users/@me/channels", bucket="open-dm")
def open_dm(world, request):
    user = world.users.get(int(request.body["recipient_id"]))
    if user is None:
        raise Code.UNKNOWN_USER.error()
    _check_refusal(user, "open")
    return user.dm.json()


@routes.add("GET", "/guilds/{guild}/members/{user}", bucket="member")
def get_member(world, request):
    guild_id, user_id = int(request.params["guild"]), int(request.params["user"])
    guild = next((each for each in world.guilds if each.id == guild_id and each.has_bot), None)
    if guild is None:
        raise Code.UNKNOWN_GUILD.error()
    user = world.bot if user_id == world.bot.id else world.users.get(user_id)
    if user is None:
        raise Code.UNKNOWN_USER.error()
    if not guild.has_member(user):
        raise Code.UNKNOWN_MEMBER.error()
    return user.member_json(guild)


def in_channel(world, request):
    channel = world.channels.get(int(request.params["channel"]))
    return channel and (channel, audience_in(channel))


@routes.add("GET", "/channels/{channel}", bucket="channel")
def get_channel(world, request):
    return _visible_channel(world, request).json_with_membership()


@routes.add("POST", "/channels/{channel}/threads", bucket="thread", address=in_channel)
def start_thread(world, request):
    parent, body = _visible_channel(world, request), request.body
    if parent.type is not ChannelType.TEXT:
        raise Code.WRONG_CHANNEL_TYPE.error()
    type = body.get("type", ChannelType.PRIVATE_THREAD)
    require(type in NEEDED_TO_START, "no such type of thread")
    _need(parent, NEEDED_TO_START[type])
    name, minutes = _thread_settings(body, None, 1440)
    _check_room_for_thread(world, parent.guild)
    return world.start_thread(parent, name, ChannelType(type), minutes).json_with_membership()


@routes.add("PATCH", "/channels/{channel}", bucket="edit-channel", address=in_channel)
def modify_thread(world, request):
    """Other channels need Manage Channels, which the bot never has."""
    thread, body = _visible_channel(world, request), request.body
    if not thread.parent:
        raise Code.MISSING_PERMISSIONS.error()
    archived, locked = body.get("archived", thread.archived), body.get("locked", thread.locked)
    if thread.archived and archived:
        raise Code.THREAD_ARCHIVED.error()
    if locked or thread.locked:
        _need(thread, Permission.MANAGE_THREADS)
    elif body == {"archived": False}:
        _need(thread, Permission.SEND_MESSAGES)
    elif thread.owner is not world.bot:
        _need(thread, Permission.MANAGE_THREADS)
    if thread.archived:
        _check_room_for_thread(world, thread.guild)
    thread.name, thread.auto_archive_duration = _thread_settings(body, thread.name, thread.auto_archive_duration)
    world.set_archived(thread, archived, locked=locked)
    return thread.json()


@routes.add("POST", MESSAGES, bucket="send", address=in_channel)
def create_message(world, request):
    channel = _channel(world, request)
    if channel.type is ChannelType.FORUM:
        raise Code.NOT_A_TEXT_CHANNEL.error()
    _need(channel, channel.send_permission)
    if request.files:
        _need(channel, Permission.ATTACH_FILES)
    if channel.recipient:
        _check_recipient(world, channel.recipient)
    nonce = request.body.get("nonce")
    if nonce is None:
        return world.post(channel, request.body, request.files).json()
    nonce = str(nonce)
    check_length("nonce", nonce, 25, least=0)
    if request.body.get("enforce_nonce") and world.assumed.nonce_returns_first and (earlier := world.nonces.get(nonce)):
        return (earlier.latest or earlier).json()
    message = world.nonces[nonce] = world.post(channel, request.body, request.files)
    world.nonces.move_to_end(nonce)
    return message.json()


@routes.add("GET", MESSAGES, bucket="read", address=in_channel)
def get_messages(world, request):
    """The newest first, and none without Read Message History."""
    channel = _channel(world, request)
    readable = channel.messages if Permission.READ_MESSAGE_HISTORY in channel.bot_permissions else []
    return [message.json() for message in readable[::-1][: int(request.params.get("limit", 50))]]


@routes.add("GET", MESSAGE, bucket="read", address=in_channel)
def get_message(world, request):
    message = _message(world, request)
    _need(message.channel, Permission.READ_MESSAGE_HISTORY)
    return message.json()


@routes.add("PATCH", MESSAGE, bucket="edit", address=in_channel)
def edit_message(world, request):
    message = _message(world, request)
    if message.author is not world.bot:
        raise Code.NOT_THE_AUTHOR.error()
    if request.files:
        _need(message.channel, Permission.ATTACH_FILES)
    world.limits.spend_edit(message)
    return world.edit(message, request.body, request.files).json()


@routes.add("DELETE", MESSAGE, bucket="delete", address=in_channel)
def delete_message(world, request):
    message = _message(world, request)
    if message.author is not world.bot:
        _need(message.channel, Permission.MANAGE_MESSAGES)
    world.delete(message)


@routes.add("PUT", OWN_REACTION, bucket="react", address=in_channel)
def add_reaction(world, request):
    message, emoji = _message(world, request), request.params["emoji"]
    _need(message.channel, Permission.READ_MESSAGE_HISTORY)
    if emoji not in message.reactions:
        if ":" in emoji and emoji.rpartition(":")[2] not in world.emoji_ids:
            raise Code.UNKNOWN_EMOJI.error()
        _need(message.channel, Permission.ADD_REACTIONS)
    world.set_reaction(message, world.bot, emoji, True)


@routes.add("DELETE", OWN_REACTION, bucket="react", address=in_channel)
def remove_reaction(world, request):
    world.set_reaction(_message(world, request), world.bot, request.params["emoji"], False)


def _thread_settings(body, name, minutes):
    name, minutes = body.get("name", name), body.get("auto_archive_duration", minutes)
    check_length("name", name, 100)
    require(minutes in ARCHIVE_MINUTES, f"auto_archive_duration must be one of {ARCHIVE_MINUTES}")
    return name, minutes


def _check_room_for_thread(world, guild):
    if sum(not each.archived for each in guild.channels if each.parent) >= world.assumed.most_active_threads:
        raise Code.TOO_MANY_THREADS.error()


def _check_refusal(user, step):
    if refusal := user.dm_refusals.get(step):
        raise ApiError(*refusal, "Cannot send messages to this user")


def _check_recipient(world, user):
    _check_refusal(user, "send")
    if user.dms_closed:
        raise Code.DMS_CLOSED.error()
    if not (world.shares_guild_with(user) or (user.has_user_install and world.assumed.user_install_allows_dms)):
        raise Code.NO_MUTUAL_GUILDS.error()


def _visible_channel(world, request):
    channel = world.channels.get(int(request.params["channel"]))
    if channel is None or channel.deleted:
        raise Code.UNKNOWN_CHANNEL.error()
    if not channel.bot_sees:
        raise Code.MISSING_ACCESS.error()
    return channel


def _channel(world, request):
    channel = _visible_channel(world, request)
    if channel.type is ChannelType.VOICE and not channel.bot_reaches_messages:
        raise Code.MISSING_ACCESS.error()
    return channel


def _message(world, request):
    message = _channel(world, request).by_id.get(int(request.params["message"]))
    if message is None or message.ephemeral:
        raise Code.UNKNOWN_MESSAGE.error()
    return message


def _need(channel, permission):
    if permission not in channel.bot_permissions:
        raise Code.MISSING_PERMISSIONS.error()
