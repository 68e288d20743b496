"""The REST routes that take an interaction's token. They need no channel permissions."""

import json
import re

from tests.support.wire.application import GUILD_INSTALL
from tests.support.wire.checks import check_choices, check_modal, require
from tests.support.wire.errors import Code
from tests.support.wire.interaction import Answer, Trigger
from tests.support.wire.message import EPHEMERAL, LOADING, NOBODY
from tests.support.wire.routing import Routes
from tests.support.wire.world import audience_in

routes = Routes(by_token=True)
WEBHOOK = "/webhooks/{application}/{token}"
MESSAGE = WEBHOOK + "/messages/{message}"

MOST_FOLLOW_UPS = 5  # under a user install alone
NEW_MESSAGE = {Answer.MESSAGE, Answer.DEFERRED_MESSAGE}
UPDATES = {Answer.UPDATE, Answer.DEFERRED_UPDATE}
ANSWERS = {
    Trigger.COMMAND: NEW_MESSAGE | {Answer.MODAL},
    Trigger.COMPONENT: NEW_MESSAGE | UPDATES | {Answer.MODAL},
    Trigger.AUTOCOMPLETE: {Answer.CHOICES},
}


def callback_address(world, request):
    token = world.tokens.get(request.params["token"])
    if token is None:
        return None
    answer = request.body.get("type")
    if answer in NEW_MESSAGE:
        return token.channel, _new_audience(token, request.body.get("data") or {})
    if answer in UPDATES:
        return token.channel, token.audiences.get(token.original, NOBODY)
    return token.channel, token.user.id


def follow_up_address(world, request):
    token = world.tokens.get(request.params["token"])
    if token is None:
        return None
    loading = _loading_message(token)
    return token.channel, loading.audience if loading else _new_audience(token, request.body)


def message_address(world, request):
    token = world.tokens.get(request.params["token"])
    return token and (token.channel, token.audiences.get(_message_id(token, request), NOBODY))


@routes.add("POST", "/interactions/{interaction}/{token}/callback", bucket=None, address=callback_address)
def answer_interaction(world, request):
    token = world.tokens.get(request.params["token"])
    if token and token.answered:
        raise Code.ALREADY_ACKNOWLEDGED.error()
    interaction = token and token.waiting
    if not interaction or request.params["interaction"] != str(interaction.id):
        raise Code.UNKNOWN_INTERACTION.error()
    require(request.body.get("type") in ANSWERS[interaction.trigger], "the wrong type of answer")
    answer, data = Answer(request.body["type"]), request.body.get("data") or {}
    message = _carry_out(world, token, answer, data, request.files)
    if answer in NEW_MESSAGE:
        token.audiences.pop(token.original, None)
        token.original = token.reach(message).id
    interaction.accept(answer, data, message, request.at)
    if request.params.get("with_response", "").lower() in ("1", "true"):
        return _callback_json(interaction)
    return None


@routes.add("POST", WEBHOOK, bucket="token", address=follow_up_address)
def follow_up(world, request):
    token = _live_token(world, request)
    _spend_webhook(world, token.channel)
    if loading := _loading_message(token):
        return world.edit(loading, request.body, request.files).json()
    if token.follow_ups >= MOST_FOLLOW_UPS and GUILD_INSTALL not in token.origin.owners:
        raise Code.TOO_MANY_FOLLOW_UPS.error()
    only_for, origin = _only_for(token, request.body), token.origin._replace(original_id=token.original)
    message = world.post(token.channel, request.body, request.files, only_for=only_for, origin=origin)
    token.follow_ups += 1
    return token.reach(message).json()


@routes.add("GET", MESSAGE, bucket="token", address=message_address)
def get_message(world, request):
    return _message(world, request).json()


@routes.add("PATCH", MESSAGE, bucket="token", address=message_address)
def edit_message(world, request):
    message = _message(world, request)
    _spend_webhook(world, message.channel)
    world.limits.spend_edit(message)
    require(world.assumed.files_by_token_edit or not request.files, "a token edit cannot add a file")
    body = request.body if world.assumed.emojis_survive_token_edit else _without_emojis(request.body)
    return world.edit(message, body, request.files).json()


@routes.add("DELETE", MESSAGE, bucket="token", address=message_address)
def delete_message(world, request):
    world.delete(_message(world, request))


def _carry_out(world, token, answer, data, files):
    """Apply a callback, and return the message that it is about."""
    _check_place(world, token)
    only_for = _only_for(token, data)
    match answer:
        case Answer.MESSAGE:
            return world.post(token.channel, data, files, only_for=only_for, origin=token.origin)
        case Answer.DEFERRED_MESSAGE:
            return world.publish(world.draft(token.channel, only_for=only_for, origin=token.origin, flags=LOADING))
        case Answer.DEFERRED_UPDATE:
            return token.waiting.clicked
        case Answer.UPDATE:
            require(world.assumed.files_by_update or not files, "an update cannot add a file")
            return world.edit(_reached(token, token.original), data, files)
        case Answer.CHOICES:
            check_choices(data.get("choices"))
        case Answer.MODAL:
            check_modal(data)
    return None


def _callback_json(interaction):
    summary = {"id": str(interaction.id), "type": interaction.trigger}
    resource = {"type": interaction.type}
    if message := interaction.message:
        summary["response_message_id"] = str(message.id)
        summary["response_message_loading"] = bool(message.flags & LOADING)
        summary["response_message_ephemeral"] = message.ephemeral
    if interaction.type in (Answer.MESSAGE, Answer.UPDATE):
        resource["message"] = message.json()
    return {"interaction": summary, "resource": resource}


def _without_emojis(body):
    return json.loads(re.sub(r"<(:\w+:)\d+>", r"\1", json.dumps(body)))


def _only_for(token, body):
    return token.user if token.forced_ephemeral or (body.get("flags") or 0) & EPHEMERAL else None


def _new_audience(token, body):
    return token.user.id if _only_for(token, body) else audience_in(token.channel)


def _loading_message(token):
    """The placeholder of a deferred answer, which the first follow-up fills in."""
    original = token.channel.by_id.get(token.original)
    return original if original and original.flags & LOADING else None


def _check_place(world, token):
    guild = token.channel.guild
    if token.channel.deleted:
        raise Code.UNKNOWN_CHANNEL.error()
    if world.assumed.removal_ends_tokens and guild and not guild.has_app and GUILD_INSTALL in token.origin.owners:
        raise Code.MISSING_ACCESS.error()


def _spend_webhook(world, channel):
    if world.assumed.webhook_limit:
        world.limits.spend_webhook(channel)


def _live_token(world, request):
    token = world.tokens.get(request.params["token"])
    if token is None or token.age > world.token_lifetime:
        raise Code.INVALID_WEBHOOK_TOKEN.error()
    if not token.answered or request.params["application"] != str(world.bot.id):
        raise Code.UNKNOWN_WEBHOOK.error()
    _check_place(world, token)
    return token


def _message_id(token, request):
    name = request.params["message"]
    return token.original if name == "@original" else int(name)


def _message(world, request):
    token = _live_token(world, request)
    return _reached(token, _message_id(token, request))


def _reached(token, message_id):
    if message_id not in token.audiences or message_id not in token.channel.by_id:
        raise Code.UNKNOWN_MESSAGE.error()
    return token.channel.by_id[message_id]
