"""Ratings: openskill's Bradley-Terry model, on a scale like chess's."""

from collections.abc import Collection, Sequence

from msgspec import Struct
from msgspec.structs import replace

PROVISIONAL_MATCHES = 5  # a rating settles with this match
BETA = 123.0  # makes a lead of 400 mean odds of 10 to 1, as in Elo
TAU = 5.0  # keeps a veteran's rating moving, by about 9 for a duel between equals
LEAST_FORFEIT = 1.0  # or forfeiting to a far stronger player would be free


class Skill(Struct, frozen=True):
    mu: float = 1500.0
    sigma: float = 100.0
    matches: int = 0

    @property
    def rating(self) -> int:
        # Not openskill's ordinal, which can rise after a loss.
        return round(self.mu)

    @property
    def provisional(self) -> bool:
        return self.matches < PROVISIONAL_MATCHES


def rate(skills: Sequence[Skill], places: Sequence[int]) -> list[Skill]:
    """Each seat's skill after a match. Equal places are a tie."""
    # Imported here to keep it out of start-up. PlackettLuce would reward third place behind a shared first.
    from openskill.models import BradleyTerryFull

    model = BradleyTerryFull(beta=BETA, tau=TAU)
    teams = model.rate([[model.rating(skill.mu, skill.sigma)] for skill in skills], ranks=list(places))
    return [Skill(new.mu, new.sigma, old.matches + 1) for old, (new,) in zip(skills, teams, strict=True)]


def rate_with_forfeits(
    skills: Sequence[Skill], places: Sequence[int], forfeited: Collection[int], played: bool
) -> dict[int, Skill]:
    """The skills that change, by seat. Unless the match was `played`, it only costs those who forfeited."""
    after = dict(enumerate(rate(skills, places))) if played else {}
    for seat in forfeited:
        # A loss to each seat that is not ranked below, so that forfeiters gain nothing from each other.
        others = [other for other in range(len(skills)) if other != seat]
        rivals = [skills[other] for other in others if places[other] <= places[seat]] or [skills[others[0]]]
        old, new = skills[seat], rate([skills[seat], *rivals], [2] + [1] * len(rivals))[0]
        after[seat] = replace(new if played else old, mu=min(new.mu, old.mu - LEAST_FORFEIT))
    return after
