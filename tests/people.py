"""A table about people, made up by pairing common names."""

GIVEN = ["Amelia", "Oliver", "Priya", "James", "Sophie", "Daniel", "Fatima", "George"]
FAMILY = ["Smith", "Patel", "Jones", "Taylor", "Khan"]

STAFF = "Full name,Email,Job title,Annual salary\n" + "".join(
    f'{given} {family},{given.lower()}.{family.lower()}@example.org,Engineer,"£{30 + len(given + family)},250"\n'
    for given in GIVEN
    for family in FAMILY
)
