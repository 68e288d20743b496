"""Reading the privacy page on the wire."""

from tests.support.wire import until


def labelled(message, label):
    return next(button for button in message.buttons if button["label"] == label)


async def privacy_buttons(wire, person):
    await until(lambda: wire.commands, 30)
    channel = wire.add_channel()
    messages = [(await person.command(channel, f"dimnjak {name}")).message for name in ("forget", "rules")]
    return [(message, labelled(message, "Privacy")) for message in messages]


async def read_privacy_page(wire):
    """Every section's text."""
    ana = wire.add_user("ana")
    for message, button in await privacy_buttons(wire, ana):
        pages = [(await ana.click(message, button)).message]
        assert pages[0].ephemeral and pages[0].id != message.id
    while not labelled(pages[-1], "Next").get("disabled"):
        pages.append((await ana.click(pages[-1], "Next")).message)
    assert (await ana.click(pages[-1], "Back")).message.text == pages[-2].text
    return "\n".join(page.text for page in pages)
