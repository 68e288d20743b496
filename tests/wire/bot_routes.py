"""The REST routes by which the bot, with its own token, reaches members, channels and messages."""

from tests.wire.channel import ChannelType
from tests.wire.checks import check_length
from tests.wire.errors import ApiError, Code
from tests.wire.permissions import Permission
from tests.wire.routing import Routes
from tests.wire.world import audience_in

routes = Routes(by_token=False)
MESSAGES = "/channels/{channel}/messages"
MESSAGE = MESSAGES + "/{message}"
OWN_REACTION = MESSAGE + "/reactions/{emoji}/@me"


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
