"""The REST routes that take the bot's token."""

import base64
import re

from tests.wire.channel import ChannelType
from tests.wire.checks import check_command, check_length, require
from tests.wire.errors import Code
from tests.wire.model import snowflake
from tests.wire.permissions import Permission
from tests.wire.routing import Routes
from tests.wire.world import audience_in

routes = Routes(by_token=False)
MESSAGES = "/channels/{channel}/messages"
MESSAGE = MESSAGES + "/{message}"
OWN_REACTION = MESSAGE + "/reactions/{emoji}/@me"
COMMANDS = "/applications/{application}/commands"
EMOJIS = "/applications/{application}/emojis"


@routes.add("GET", "/users/@me", bucket="me")
def get_bot_user(world, request):
    return world.bot.json()


@routes.add("GET", "/applications/@me", bucket="application")
@routes.add("GET", "/oauth2/applications/@me", bucket="application")
def get_application(world, request):
    return {
        "id": str(world.bot.id),
        "name": world.bot.name,
        "description": "",
        "icon": None,
        "bot_public": True,
        "bot_require_code_grant": False,
        "owner": world.bot.json(),
        "verify_key": "",
        "flags": 0,
    }


@routes.add("GET", "/gateway/bot", bucket="gateway")
def get_gateway(world, request):
    gateway = world.gateway
    logins = {"total": 1000, "remaining": 1000 - gateway.logins, "reset_after": 86_400_000}
    return {
        "url": gateway.url,
        "shards": gateway.shard_count,
        "session_start_limit": logins | {"max_concurrency": 1},
    }


@routes.add("GET", COMMANDS, bucket="commands")
def list_commands(world, request):
    return list(world.commands.values())


@routes.add("PUT", COMMANDS, bucket="commands")
def overwrite_commands(world, request):
    registered = {}
    for command in request.body:
        check_command(command)
        id = world.commands.get(command["name"], {}).get("id") or str(snowflake())
        assigned = {"id": id, "application_id": str(world.bot.id), "version": str(snowflake())}
        registered[command["name"]] = {"type": 1} | command | assigned
    world.commands = registered
    return list_commands(world, request)


@routes.add("GET", EMOJIS, bucket="emojis")
def list_emojis(world, request):
    return {"items": list(world.emojis.values())}


@routes.add("POST", EMOJIS, bucket="emojis")
def create_emoji(world, request):
    name = request.body.get("name", "")
    require(re.fullmatch(r"\w{2,32}", name, re.ASCII), "bad emoji name")
    require(name not in world.emojis, "the emoji's name is taken")
    image = base64.b64decode(request.body.get("image", "").partition(";base64,")[2])
    require(0 < len(image) <= 256 * 1024, "the image must be 1 byte to 256 KiB")
    world.emojis[name] = {"id": str(snowflake()), "name": name, "animated": False, "available": True}
    return world.emojis[name]


@routes.add("POST", "/users/@me/channels", bucket="open-dm")
def open_dm(world, request):
    user = world.users.get(int(request.body["recipient_id"]))
    if user is None:
        raise Code.UNKNOWN_USER.error()
    return user.dm.json()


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
    if channel.recipient and channel.recipient.dms_closed:
        raise Code.DMS_CLOSED.error()
    nonce = request.body.get("nonce")
    if nonce is None:
        return world.post(channel, request.body, request.files).json()
    nonce = str(nonce)
    check_length("nonce", nonce, 25, least=0)
    if request.body.get("enforce_nonce") and (earlier := world.nonces.get(nonce)):
        return (earlier.latest or earlier).json()
    message = world.nonces[nonce] = world.post(channel, request.body, request.files)
    world.nonces.move_to_end(nonce)
    return message.json()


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
        _need(message.channel, Permission.ADD_REACTIONS)
    world.set_reaction(message, world.bot, emoji, True)


@routes.add("DELETE", OWN_REACTION, bucket="react", address=in_channel)
def remove_reaction(world, request):
    world.set_reaction(_message(world, request), world.bot, request.params["emoji"], False)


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
