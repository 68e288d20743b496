"""A message under simcord, as a test reads it."""

from functools import lru_cache

import orjson
from simcord.components import walk_components
from simcord.results import ResponseMessage

from tests.support.wire.message import once_a_version


@lru_cache(maxsize=64)
def _readings_of(content, components_json):
    return {}


class Shown(ResponseMessage):
    """A message as it stands now. It reads like one of the wire's, so that `screens` serves both."""

    @property
    def latest(self):
        return self

    @property
    def readings(self):
        """It changes in place, so what is read from it is remembered by what it shows."""
        return _readings_of(self.content, self.components_json)

    @property
    def components_json(self):
        return orjson.dumps(self._message.components)

    @property
    @once_a_version
    def enabled_ids(self):
        return "\n".join(part.get("custom_id", "") for part in self.parts if not part.get("disabled"))

    @property
    @once_a_version
    def parts(self):
        return list(walk_components(orjson.loads(self.components_json)))

    @property
    @once_a_version
    def text(self):
        return "\n".join([self.content or "", *(part["content"] for part in self.parts if part["type"] == 10)]).strip()

    @property
    def buttons(self):
        return [part for part in self.parts if part["type"] == 2]

    @property
    def labels(self):
        """Of the buttons that can be pressed."""
        return [button["label"] for button in self.buttons if "label" in button and not button.get("disabled")]

    def id_of(self, name):
        """The `custom_id` of a button, by its label or its card."""
        return next(
            button["custom_id"]
            for button in self.buttons
            if button.get("label") == name or button.get("custom_id", "").endswith(f":{name}")
        )
