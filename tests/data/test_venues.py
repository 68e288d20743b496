from random import Random

import pytest

from data.store.core.venues import Venue, read_venue


@pytest.mark.parametrize(
    ("server_id", "has_app", "stored", "url"),
    [(7, True, "7/9", "7/9"), (7, False, "-7/9", "7/9"), (None, False, "-9/9", "@me/9")],
    ids=["a server with the app", "a server without it", "a DM"],
)
def test_a_place_is_stored_as_the_releases_stored_it(server_id, has_app, stored, url):
    venue = Venue.at(server_id, 9, has_app=has_app)
    assert (str(venue), read_venue(stored)) == (stored, venue)
    assert (venue.has_app, venue.server_id, venue.key) == (has_app, server_id or 0, 9)
    assert venue.url == f"https://discord.com/channels/{url}"


def test_a_private_game_never_has_a_channels_key():
    private = Venue(7, 9).in_private(Random(0))
    assert read_venue(str(private)) == private
    assert private.key not in (9, Venue(7, private.solo).key)
