"""Builds Home and the set-up."""

from cogs.common.feature import Feature
from cogs.common.store_cog import Basics
from cogs.home.commands import Home
from cogs.home.nights import Nights
from cogs.home.overview import Overviews
from cogs.home.set_up import SetUp
from cogs.table.feature import TableFeature
from cogs.tournament.feature import TournamentFeature
from cogs.transport.transport import Transport
from data.store.core.people import People


def build(
    *, basics: Basics, transport: Transport, people: People, tables: TableFeature, tournaments: TournamentFeature
) -> Feature:
    nights = Nights(tournaments.running)
    overviews = Overviews(
        tables=tables.running,
        delivery=tables.delivery,
        seating=tables.seating,
        limits=tables.limits,
        nights=nights,
        database=basics.database,
        servers=basics.servers,
        clock=basics.clock,
    )
    home = Home(
        overviews=overviews,
        opening=tables.opening,
        seating=tables.seating,
        transport=transport,
        voice=basics.voice,
        servers=basics.servers,
        people=people,
    )
    set_up = SetUp(basics, nights=nights, open_weekly=tournaments.commands.open_weekly)
    return Feature(cogs=[home], click_handlers=[home.on_click, set_up.on_click])
