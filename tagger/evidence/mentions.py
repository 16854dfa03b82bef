"""Contact details and identity numbers that people have typed into running text."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import islice, repeat

from tagger import text
from tagger.evidence.check_digits import number_holder
from tagger.evidence.lexicon import look_up

# What a cell must hold to be worth reading (RE2).
WORTH_READING = r"\w@\w|\d(?:[ ./)-]{0,2}\d){7}|\d{6}[-A-Za-z]"
_MOST_CELLS, _MOST_CHARACTERS = 40, 2000

_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,64}(?:\.[\w-]{2,24}){1,4}")
_TWO_WORDS = re.compile(r"[^\W\d_]{2}[\W\d_].*?[^\W\d_]{2}", re.DOTALL)
_LINK = re.compile(r"(?:https?://|www\.)\S+")
_DIGITS = re.compile(r"(?<![\w./-])[+(]?\d(?:[ ./)-]{0,2}\d){7,15}(?![\w/-]|[.,]\d)")
_DATE = re.compile(r"\d\d?([./-])\d\d?\1\d\d(?:\d\d)?(?![./-]?\d)|(?:19|20)\d\d ?[./-]")
_PHONE = re.compile(
    r"\+.*|\(\d{2,5}\).*|0[1-9](?:\D*\d){7,10}|(?:1[ .-])?[2-9]\d\d[ .-]\d{3}[ .-]\d{4}|3\d\d[ .-]\d{3}[ .-]?\d{3,4}"
    r"|[5-9]\d\d[ -]\d{3}[ -]\d{3}|[6-9]\d\d \d\d \d\d \d\d|[2-9]\d \d\d \d\d \d\d|[49]\d\d \d\d \d{3}"
)
_CODE = re.compile(r"\b(?:\d{4}(?: \d{4}){3}|(?=[A-Z.-]*\d)[A-Z\d][A-Z\d./-]{7,18}[A-Z\d])\b")
_TWO_PART_MAILBOX = re.compile(r"([^\W\d_]+)[._]([^\W\d_]{2,})\d*@")
_FREE_MAIL = re.compile(
    r"@(?:gmail|googlemail|hotmail|outlook|live|yahoo|icloud|aol|proton(?:mail)?|gmx|web|t-online|orange|free|wanadoo"
    r"|laposte|libero|virgilio|sapo|uol|bol|ziggo|telenet|wp|onet|interia|seznam|centrum|telia|online)\.\w+(?:\.\w+)?$"
)


def count_mentions(cells: Iterable[str], language: str) -> dict[str, int]:
    """How many different ones there are of each kind: `phone`, `email`, `private-email` and `personal-number`."""
    emails: dict[str, None] = {}
    phones: set[str] = set()
    codes: dict[str, None] = {}
    for whole in islice(cells, _MOST_CELLS):
        cell = _LINK.sub(" ", whole[:_MOST_CHARACTERS])
        mailboxes = _EMAIL.findall(cell.lower()) if "@" in cell else []
        rest = _EMAIL.sub(" ", cell) if mailboxes else cell
        if _TWO_WORDS.search(rest):
            emails |= dict.fromkeys(mailboxes)
            phones.update(_phones(rest, language))
            codes |= dict.fromkeys(_CODE.findall(rest))
    numbers = tuple(codes)[:12]
    counts = {
        "email": len(emails),
        "private-email": len(emails) * are_private_mailboxes(list(emails)),
        "phone": len(phones),
        "personal-number": len(numbers) * (number_holder(numbers, language) == "person"),
    }
    return {kind: count for kind, count in counts.items() if count}


def are_private_mailboxes(addresses: Sequence[str]) -> bool:
    return names_in_mailboxes(addresses) or 2 * sum(bool(_FREE_MAIL.search(each)) for each in addresses) > len(
        addresses
    )


def names_in_mailboxes(addresses: Sequence[str]) -> bool:
    """True of "ada.okoro@", but not of "north.library@" and "south.library@", which share a part."""
    named = [found.groups() for address in addresses if (found := _TWO_PART_MAILBOX.match(address.lower()))]
    shared = max(Counter(part for parts in named for part in parts).values(), default=0)
    return 2 * len(named) > len(addresses) and shared <= max(1, len(named) / 3)


def _phones(cell: str, language: str) -> list[str]:
    """Digits that are not laid out as a phone number count only beside a word such as "mobile"."""
    found = [digits for digits in _DIGITS.findall(cell) if not _DATE.match(digits)]
    if all(map(_PHONE.fullmatch, found)):
        return found
    announced = any(map(_names_phone, text.words(cell), repeat(language)))
    return found if announced else list(filter(_PHONE.fullmatch, found))


@lru_cache(maxsize=16384)
def _names_phone(word: str, language: str) -> bool:
    part = look_up(word, language) if len(word) > 2 else None
    return part is not None and "phone" in part.senses
