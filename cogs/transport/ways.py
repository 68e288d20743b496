"""Choosing the way to a message: a live token if there is one, and else the bot's own request."""

from msgspec import Struct

from cogs.transport.channel import Channel, Place, Token
from cogs.transport.rate_limits import LONG_LIMIT
from cogs.transport.steps import Edit, Post
from cogs.transport.transport import Transport
from cogs.transport.wanted import Wanted


class Ways(Struct):
    """The ways into one channel. A way that is rate-limited for long yields to another that is open."""

    channel: Channel
    transport: Transport

    def post(self, wanted: Wanted) -> Post | None:
        """None if no way is open until someone lends a token."""
        token = self.lent_token()
        if token and token.follow_ups == 0:
            token = None
        if token and self.channel.reachable and (wanted.once or self._tokens_are_limited(self.channel.id)):
            token = None
        if token or self.channel.reachable:
            return Post(wanted, token=token, urgency=wanted.urgency)
        return None

    def update(self, place: Place, wanted: Wanted) -> Edit | Post | None:
        """An edit, or a new post where that is allowed and cheaper. None if no way is open."""
        token = self.token_for(place)
        if not token and wanted.may_move and (post := self.post(wanted)) and post.token:
            return post
        if token or self.channel.reachable:
            return Edit(place, wanted, token=token, urgency=wanted.urgency)
        return None

    def token_for(self, place: Place) -> Token | None:
        """The token to change this message with, or None if the bot should do it itself."""
        if self._is_open_to_bot(place) and self._tokens_are_limited(place.channel_id):
            return None
        return self._if_alive(place.token)

    def lent_token(self) -> Token | None:
        return self._if_alive(self.channel.token)

    def has_token(self, place: Place) -> bool:
        return self._if_alive(place.token) is not None

    def can_reach(self, place: Place) -> bool:
        return self.has_token(place) or self._is_open_to_bot(place)

    def has_lapsed(self, place: Place) -> bool:
        """Whether only its token could ever change this message, and that has run out."""
        return place.needs_token and not self.has_token(place)

    def _is_open_to_bot(self, place: Place) -> bool:
        return self.channel.reachable and not place.needs_token

    def _tokens_are_limited(self, channel_id: int) -> bool:
        return self.transport.rest.tokens_limited_for(channel_id) > LONG_LIMIT

    def _if_alive(self, token: Token | None) -> Token | None:
        return token if token and token.until > self.transport.clock.now() else None
