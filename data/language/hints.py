"""Moves and the reasons for them in words, for hints and the report alike."""

from collections.abc import Callable, Sequence

from data.language.voice import Voice
from engine.actions import Give, Grab, Move, Remont, Swap
from engine.cards import RANKS, Cards, labels, rank_of, suit_of
from engine.combinations import POINTS
from engine.computer.advice import Fact, Hint


class Wording:
    """`names` are by seat, already made safe for where the words go."""

    def __init__(self, say: Voice, names: Sequence[str], show: Callable[[Cards], str] = labels) -> None:
        self.say = say
        self.names = names
        self.show = show

    def hint(self, hint: Hint) -> str:
        if hint.why is None:
            return self.say("advice.toss_up", move=self.move(hint.move))
        line = self.line(hint.move, hint.why)
        return f"{line}\n{self.say('advice.worse', line=self.line(*hint.worse))}" if hint.worse else line

    def line(self, move: Move, *facts: Fact) -> str:
        reasons = "; ".join(map(self.fact, dict.fromkeys(facts)))
        return f"{self.move(move)}: {reasons}." if reasons else self.move(move)

    def move(self, move: Move) -> str:
        key = f"advice.move.{type(move).__name__.lower()}"
        match move:
            case Swap(_, give, take):
                return self.say(key, give=self.show((give,)), take=self.show((take,)))
            case Give(_, card):
                return self.say(key, cards=self.show((card,)))
            case Remont(_, cards) | Grab(_, cards):
                return self.say(key, cards=self.show(cards))
        return self.say(key)

    def fact(self, fact: Fact) -> str:
        say = self.say
        return say(
            f"advice.fact.{fact.claim}",
            cards=self.show(fact.cards),
            card=self.show(fact.card),
            kind=say(f"kind.{fact.kind}") if fact.kind else "",
            rule=self._rule(fact),
            n=POINTS[fact.kind] if fact.kind else len(fact.for_two) + len(fact.for_one),
            outs=self._outs(fact),
            name=self.names[fact.rival],
        )

    def _rule(self, fact: Fact) -> str:
        """What makes the cards a combination. That a run may repeat a rank is easily overlooked."""
        if fact.kind == "run" and len(set(map(rank_of, fact.cards))) < len(fact.cards):
            return self.say("advice.rule.repeats")
        return self.say(f"advice.rule.{fact.kind}") if fact.kind else ""

    def _outs(self, fact: Fact) -> str:
        """Outs for two points are whole ranks, and those for one are a suit: `3, king or diamond`."""
        say = self.say
        words = [say(f"card.rank.{RANKS[rank]}") for rank in sorted(set(map(rank_of, fact.for_two)))]
        words += [say(f"advice.suit.{suit}") for suit in sorted(set(map(suit_of, fact.for_one)))]
        return say("advice.or", some=", ".join(words[:-1]), last=words[-1]) if len(words) > 1 else "".join(words)
