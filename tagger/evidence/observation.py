"""What is kept of a table: enough to tag it again with any model, and no whole row."""

from dataclasses import dataclass, field

# Stored observations are made again when this changes. Raise it with any change to what is observed.
# A node keeps its name and meaning from one version to the next, so that older models still fit.
OBSERVER_VERSION = 5
# That of the models which record none.
FIRST_OBSERVER = 4

# A categorical node's state, a continuous node's value, or a bag of words.
Observed = str | float | tuple[str, ...]


@dataclass(frozen=True)
class ColumnObservation:
    index: int
    header: str | None
    primitive: str
    # By node name. A node that does not apply to this column is left out.
    evidence: dict[str, Observed]
    # A few distinct values, in an order that says nothing of their rows.
    examples: tuple[str, ...]
    # How many sampled cells hold a value, and how many different values they hold.
    filled: int
    distinct: int
    # The exact shares behind evidence such as "email:most", for explanations. Keyed by node and kind: "formats email".
    shares: dict[str, float] = field(default_factory=dict)
    # How many different contact details of each kind its text mentions. None where an older observer did not look.
    mentions: dict[str, int] | None = None
