"""Discord's limits on what a bot sends. Breaking one is error 50035."""

import re

from tests.support.wire.errors import Code
from tests.support.wire.message import COMPONENTS_V2, Kind, walk

IN_CONTAINER = {Kind.ROW, Kind.SECTION, Kind.TEXT, Kind.GALLERY, Kind.FILE, Kind.SEPARATOR}
AT_TOP = IN_CONTAINER | {Kind.CONTAINER}
LINK_STYLE = 5
# Looking up an enum's member is slow, and nearly every component is one of these.
BUTTON, TEXT, ROW = map(int, (Kind.BUTTON, Kind.TEXT, Kind.ROW))
BUTTONS, SELECTS = {BUTTON}, {Kind.SELECT, Kind.ROLE_SELECT}


def require(condition, problem):
    if not condition:
        raise Code.INVALID_FORM_BODY.error(problem)


def check_length(name, value, most, least=1):
    if not isinstance(value, (str, list)) or not least <= len(value) <= most:
        raise Code.INVALID_FORM_BODY.error(f"{name} must be {least} to {most} long")


def check_message(message, components, emoji_ids, *, labels_count, most_components):
    """Returns all of its components, nested ones too."""
    if not (message.content or components or message.embeds or message.attachments):
        raise Code.EMPTY_MESSAGE.error()
    check_length("content", message.content, 2000, least=0)
    check_length("embeds", message.embeds, 10, least=0)
    require(len(message.attachments) <= 10, "more than 10 attachments")
    parts = walk(components)
    if message.flags & COMPONENTS_V2:
        require(not message.content and not message.embeds, "content or embeds with Components V2")
        _check_children("components", components, AT_TOP, 40)
        check_length("all components", parts, most_components)
    else:
        _check_children("components without the V2 flag", components, {ROW}, 5, least=0)
    characters, custom_ids = 0, []
    for part in parts:
        kind = part.get("type")
        if kind == BUTTON:
            _check_button(part)
        elif kind == TEXT:
            check_length("a text display", part.get("content"), 4000)
        elif kind == ROW:
            _check_row(part.get("components"))
        else:
            _check_part(part, message)
        if "content" in part:
            characters += len(part["content"])
        if labels_count:
            characters += len(part.get("label") or "")
        if "custom_id" in part:
            custom_ids.append(part["custom_id"])
        if "emoji" in part:
            _check_emoji(part, emoji_ids)
        if "options" in part:
            for option in part["options"]:
                _check_emoji(option, emoji_ids)
    require(characters <= 4000, "more than 4000 characters of text")
    require(len(custom_ids) == len(set(custom_ids)), "a custom_id is used twice")
    return parts


def check_choices(choices):
    check_length("choices", choices, 25, least=0)
    for choice in choices:
        check_length("a choice's name", choice.get("name"), 100)
        check_length("a choice's value", str(choice.get("value", "")), 100)


def check_modal(modal):
    check_length("custom_id", modal.get("custom_id"), 100)
    check_length("title", modal.get("title"), 45)
    check_length("components", modal.get("components"), 5)


def check_command(command):
    """A slash command, or one of its subcommands or options."""
    for name in [command["name"], *(command.get("name_localizations") or {}).values()]:
        require(re.fullmatch(r"[-\w]{1,32}", name) and name == name.lower(), f"bad name {name}")
    for text in [command.get("description"), *(command.get("description_localizations") or {}).values()]:
        check_length(f"the description of {command['name']}", text, 100)
    check_choices(command.get("choices", []))
    check_length("options", command.get("options", []), 25, least=0)
    for option in command.get("options", []):
        check_command(option)


def check_user_command(command):
    """Its name may have capitals and spaces."""
    for name in [command["name"], *(command.get("name_localizations") or {}).values()]:
        check_length("a user command's name", name, 32)
    for key in "description", "description_localizations", "options":
        require(not command.get(key), f"a user command has {key}")


def _check_children(name, children, kinds, most, least=1):
    check_length(name, children, most, least)
    for child in children:
        if child.get("type") not in kinds:
            raise Code.INVALID_FORM_BODY.error(f"a component is misplaced in {name}")


def _check_row(children):
    if children and children[0].get("type") in SELECTS:
        _check_children("a select's row", children, SELECTS, 1)
    else:
        _check_children("a row", children, BUTTONS, 5)


def _check_part(part, message):
    children = part.get("components")
    match part.get("type"):
        case Kind.CONTAINER:
            _check_children("a container", children, IN_CONTAINER, 40)
        case Kind.SECTION:
            _check_children("a section", children, {Kind.TEXT}, 3)
            _check_children("an accessory", [part.get("accessory", {})], {Kind.BUTTON, Kind.THUMBNAIL}, 1)
        case Kind.SELECT | Kind.ROLE_SELECT:
            _check_select(part)
        case Kind.GALLERY:
            check_length("a gallery", part.get("items"), 10)
            for item in part["items"]:
                _check_media(item, "media", message)
        case Kind.THUMBNAIL:
            _check_media(part, "media", message)
        case Kind.FILE:
            _check_media(part, "file", message)


def _check_button(button):
    label, style = button.get("label"), button.get("style")
    if label:
        check_length("label", label, 80)
    elif not button.get("emoji"):
        raise Code.INVALID_FORM_BODY.error("a button has neither label nor emoji")
    if style == LINK_STYLE:
        check_length("url", button.get("url"), 512)
        require("custom_id" not in button, "a link has a custom_id")
    elif style in (1, 2, 3, 4) and "url" not in button:
        check_length("custom_id", button.get("custom_id"), 100)
    else:
        raise Code.INVALID_FORM_BODY.error("a button has the wrong style")


def _check_emoji(holder, emoji_ids):
    """In text, an unknown emoji is no error: it shows as its name."""
    if id := (holder.get("emoji") or {}).get("id"):
        require(str(id) in emoji_ids, "invalid emoji")


def _check_select(select):
    check_length("custom_id", select.get("custom_id"), 100)
    check_length("placeholder", select.get("placeholder") or "", 150, least=0)
    if select["type"] == Kind.ROLE_SELECT:
        return  # Discord fills in the options
    check_length("options", select.get("options"), 25)
    for option in select["options"]:
        check_length("an option's label", option.get("label"), 100)
        check_length("an option's value", option.get("value"), 100)
    values = [option["value"] for option in select["options"]]
    require(len(values) == len(set(values)), "an option's value is used twice")


def _check_media(part, key, message):
    check_length("description", part.get("description") or "", 1024, least=0)
    scheme, _, name = part.get(key, {}).get("url", "").partition("://")
    if scheme == "attachment" or key == "file":
        require(name in message.files, f"no attachment is named {name}")
