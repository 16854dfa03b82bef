"""What follows from answers to "are these the same?", and which answers cannot all be true."""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

Item = TypeVar("Item", bound=Hashable)


@dataclass(frozen=True)
class Answer(Generic[Item]):
    left: Item
    right: Item
    same: bool

    def __str__(self) -> str:
        return f"{self.left} {'=' if self.same else '≠'} {self.right}"


@dataclass(frozen=True)
class Contradiction(Generic[Item]):
    answer: Answer[Item]
    # The earlier answers from which the opposite follows.
    earlier: tuple[Answer[Item], ...]

    def __str__(self) -> str:
        return f"{self.answer} contradicts {', '.join(map(str, self.earlier)) or 'itself'}"


class Equivalence(Generic[Item]):
    """An answer that contradicts earlier ones is set aside in `contradictions`, and nothing is inferred from it."""

    def __init__(self, answers: Iterable[Answer[Item]] = ()) -> None:
        self.contradictions: list[Contradiction[Item]] = []
        self._groups: dict[Item, list[Item]] = {}
        self._same: defaultdict[Item, list[Answer[Item]]] = defaultdict(list)
        # By the first item of one group, then of another: an answer that keeps them apart.
        self._apart: defaultdict[Item, dict[Item, Answer[Item]]] = defaultdict(dict)
        for answer in answers:
            self.add(answer)

    def group(self, item: Item) -> list[Item]:
        """Everything known to be the same as this item, itself included."""
        return self._groups.get(item) or [item]

    def infer(self, left: Item, right: Item) -> bool | None:
        """Whether the two are the same, or None if the answers leave it open."""
        ours, theirs = self.group(left)[0], self.group(right)[0]
        if ours == theirs:
            return True
        return False if theirs in self._apart.get(ours, ()) else None

    def add(self, answer: Answer[Item]) -> Contradiction[Item] | None:
        known = self.infer(answer.left, answer.right)
        if known is None:
            larger, smaller = sorted((self.group(answer.left), self.group(answer.right)), key=len, reverse=True)
            if answer.same:
                self._join(larger, smaller, answer)
            else:
                self._apart[larger[0]][smaller[0]] = self._apart[smaller[0]][larger[0]] = answer
        elif known != answer.same:
            self.contradictions.append(Contradiction(answer, self.reasons(answer.left, answer.right)))
            return self.contradictions[-1]
        return None

    def reasons(self, left: Item, right: Item) -> tuple[Answer[Item], ...]:
        """The answers that settle this pair, in order from left to right; none if it is open."""
        known = self.infer(left, right)
        if known is not False:
            return self._chain(left, right) if known else ()
        apart = self._apart[self.group(left)[0]][self.group(right)[0]]
        near, far = (apart.left, apart.right) if self.infer(left, apart.left) else (apart.right, apart.left)
        return (*self._chain(left, near), apart, *self._chain(far, right))

    def _join(self, larger: list[Item], smaller: list[Item], answer: Answer[Item]) -> None:
        self._same[answer.left].append(answer)
        self._same[answer.right].append(answer)
        for other, apart in self._apart.pop(smaller[0], {}).items():
            del self._apart[other][smaller[0]]
            self._apart[other][larger[0]] = self._apart[larger[0]][other] = apart
        larger.extend(smaller)
        self._groups.update(dict.fromkeys([larger[0], *smaller], larger))

    def _chain(self, start: Item, end: Item) -> tuple[Answer[Item], ...]:
        paths: dict[Item, tuple[Answer[Item], ...]] = {start: ()}
        waiting = deque([start])
        while end not in paths:
            item = waiting.popleft()
            for answer in self._same[item]:
                other = answer.right if answer.left == item else answer.left
                if other not in paths:
                    paths[other] = (*paths[item], answer)
                    waiting.append(other)
        return paths[end]
