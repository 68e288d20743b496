"""The REST routes about the application itself: its settings, commands and emojis."""

import base64
import re

from tests.support.wire.checks import check_command, check_user_command, require
from tests.support.wire.commands import USER_COMMAND, in_apps_menu
from tests.support.wire.errors import Code
from tests.support.wire.model import snowflake
from tests.support.wire.routing import Routes

routes = Routes(by_token=False)
COMMANDS = "/applications/{application}/commands"
EMOJIS = "/applications/{application}/emojis"


@routes.add("GET", "/users/@me", bucket="me")
def get_bot_user(world, request):
    return world.bot.json()


@routes.add("GET", "/applications/@me", bucket="application")
@routes.add("GET", "/oauth2/applications/@me", bucket="application")
def get_application(world, request):
    return world.application.json(world.bot)


@routes.add("GET", "/gateway", bucket=None, anonymous=True)
def get_gateway_url(world, request):
    return {"url": world.gateway.url}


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
    _check_application(world, request)
    return list(world.commands.values())


@routes.add("PUT", COMMANDS, bucket="commands")
def overwrite_commands(world, request):
    _check_application(world, request)
    registered = {}
    for command in request.body:
        if command.get("type") == USER_COMMAND:
            check_user_command(command)
            key = in_apps_menu(command["name"])
        else:
            check_command(command)
            key = command["name"]
        require(key not in registered, f"two commands are named {key}")
        for kind in command.get("integration_types") or ():
            require(str(kind) in world.application.integration_types_config, f"integration type {kind} is unsupported")
        id = world.commands.get(key, {}).get("id") or str(snowflake())
        assigned = {"id": id, "application_id": str(world.bot.id), "version": str(snowflake())}
        registered[key] = {"type": 1, "description": ""} | command | assigned
    require(sum(each["type"] == USER_COMMAND for each in registered.values()) <= 15, "more than 15 user commands")
    world.commands = registered
    return list_commands(world, request)


@routes.add("GET", EMOJIS, bucket="emojis")
def list_emojis(world, request):
    _check_application(world, request)
    return {"items": list(world.emojis.values())}


@routes.add("POST", EMOJIS, bucket="emojis")
def create_emoji(world, request):
    _check_application(world, request)
    name = request.body.get("name", "")
    require(re.fullmatch(r"\w{2,32}", name, re.ASCII), "bad emoji name")
    require(name not in world.emojis, "the emoji's name is taken")
    image = base64.b64decode(request.body.get("image", "").partition(";base64,")[2])
    require(0 < len(image) <= 256 * 1024, "the image must be 1 byte to 256 KiB")
    return world.add_emoji(name)


@routes.add("DELETE", EMOJIS + "/{emoji}", bucket="emojis")
def delete_emoji(world, request):
    _check_application(world, request)
    for name, emoji in world.emojis.items():
        if emoji["id"] == request.params["emoji"]:
            del world.emojis[name]
            return
    raise Code.UNKNOWN_EMOJI.error()


def _check_application(world, request):
    if request.params["application"] != str(world.bot.id):
        raise Code.MISSING_ACCESS.error()
