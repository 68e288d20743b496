"""Ratings on a scale like chess's. A match is a duel with each rival, under openskill's Bradley-Terry model."""

from collections.abc import Collection, Mapping
from functools import cache
from itertools import combinations
from math import sqrt
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct

if TYPE_CHECKING:
    from openskill.models import BradleyTerryFull

MATCHES_TO_RANK = 5  # So many played matches settle a rating, and so many in a season earn a place on its list.
MOST_IN_A_MATCH = 80
# This holds for losses too, or someone could park points with an accomplice and collect them when a season ends.
MOST_FROM_A_RIVAL = 60
LEAST_FORFEIT = 1  # Without it, resigning to a far stronger player would be free.
UNRATED_DAYS = 30  # Someone who erases themselves is not rated for so long, or a bad rating could be shed.
BETA = 123.0  # This makes a lead of 400 mean odds of 10 to 1, as in Elo.
TAU = 3.0  # This keeps a veteran's rating moving.


class Skill(Struct, frozen=True):
    mu: float = 1500.0
    sigma: float = 100.0
    matches: int = 0
    won_from: Mapping[int, float] = {}  # The net gain from each rival. Only those at the table are needed.

    @property
    def rating(self) -> int:
        # Not openskill's ordinal, which can rise after a loss.
        return round(self.mu)

    @property
    def provisional(self) -> bool:
        return self.matches < MATCHES_TO_RANK


class Rated(NamedTuple):
    skill: Skill
    is_capped: bool  # The limit on one rival has made a difference to the rating that is shown.


class _Duel(NamedTuple):
    """What one duel alone would do to a player."""

    gain: float
    precision: float  # What it adds to 1/σ².


def matches_needed(played: int) -> int:
    """How many more a place takes."""
    return max(MATCHES_TO_RANK - played, 0)


def rate(
    skills: Mapping[int, Skill], places: Mapping[int, int], forfeited: Collection[int] = (), played: bool = True
) -> dict[int, Rated]:
    """The players whom a match changes. Unless it was `played`, it only costs those who forfeited.

    Whoever forfeits loses to everyone who is not ranked below them, and gains nothing from those who are.
    """
    duels: dict[int, dict[int, _Duel]] = {player: {} for player in skills}
    for better, worse in combinations(sorted(skills, key=places.__getitem__), 2):
        is_tie = places[better] == places[worse]
        won, duels[worse][better] = _duel(skills[better], skills[worse], is_tie=is_tie and worse not in forfeited)
        if better not in forfeited:
            duels[better][worse] = won
        elif is_tie:
            _, duels[better][worse] = _duel(skills[worse], skills[better], is_tie=False)
    return {
        player: _after(skill, duels[player], has_forfeited=player in forfeited, played=played)
        for player, skill in skills.items()
        if len(skills) > 1 and (played or player in forfeited)
    }


def _after(old: Skill, duels: Mapping[int, _Duel], *, has_forfeited: bool, played: bool) -> Rated:
    # The duels of one match share its luck, so each says less than a duel of its own would.
    weight = 1 / sqrt(max(len(duels), 1))
    earned = {rival: weight * duel.gain for rival, duel in duels.items()}
    gains = {rival: _within_limit(gain, old.won_from.get(rival, 0)) for rival, gain in earned.items()}
    total = sum(gains.values())
    share = MOST_IN_A_MATCH / max(abs(total), MOST_IN_A_MATCH)
    won_from = {rival: old.won_from.get(rival, 0) + share * gain for rival, gain in gains.items()}
    change = min(share * total, -LEAST_FORFEIT) if has_forfeited else share * total
    precision = 1 / (old.sigma**2 + TAU**2) + weight * sum(duel.precision for duel in duels.values())
    new = Skill(
        mu=old.mu + change,
        sigma=1 / sqrt(precision) if played else old.sigma,
        matches=old.matches + 1 if played else old.matches,
        won_from={**old.won_from, **won_from},
    )
    return Rated(new, is_capped=round(old.mu + total) != round(old.mu + sum(earned.values())))


def _within_limit(gain: float, won_before: float) -> float:
    if gain > 0:
        return min(gain, max(0, MOST_FROM_A_RIVAL - won_before))
    return max(gain, min(0, -MOST_FROM_A_RIVAL - won_before))


def _duel(winner: Skill, loser: Skill, *, is_tie: bool) -> list[_Duel]:
    model, pair = _model(), (winner, loser)
    teams = model.rate([[model.rating(each.mu, each.sigma)] for each in pair], ranks=[1, 1] if is_tie else None)
    return [
        _Duel(new.mu - old.mu, 1 / new.sigma**2 - 1 / (old.sigma**2 + TAU**2))
        for old, (new,) in zip(pair, teams, strict=True)
    ]


@cache
def _model() -> "BradleyTerryFull":
    from openskill.models import BradleyTerryFull  # It is imported here to keep it out of start-up.

    # With the default gamma a rating would stay as unsure as a newcomer's for hundreds of matches.
    return BradleyTerryFull(beta=BETA, tau=TAU, gamma=lambda *_: 1)
