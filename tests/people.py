"""A table about people, made up by pairing common names."""

GIVEN = ["Amelia", "Oliver", "Priya", "James", "Sophie", "Daniel", "Fatima", "George"]
FAMILY = ["Smith", "Patel", "Jones", "Taylor", "Khan"]

STAFF = "Full name,Email,Job title,Annual salary\n" + "".join(
    f'{given} {family},{given.lower()}.{family.lower()}@example.org,Engineer,"£{30 + len(given + family)},250"\n'
    for given in GIVEN
    for family in FAMILY
)


def clients(marker):
    """Each header but the coordinates, and each value of the last column, holds the marker word."""
    header = f"Client name {marker},Gender {marker},Age {marker},Ethnicity {marker},Email {marker}"
    rows = [
        f"{given} {family},{('Female', 'Male')[n % 2]},{21 + n},{('White British', 'Asian', 'Black African')[n % 3]},"
        f"{given.lower()}.{family.lower()}@example.org,2021-03-{n % 27 + 2:02},"
        f"51.4{n + 11}3,-2.5{n + 11}7,{marker} care"
        for n, (given, family) in enumerate((given, family) for given in GIVEN for family in FAMILY)
    ]
    return "\n".join([f"{header},Visit date {marker},Latitude,Longitude,Hospital service {marker}", *rows, ""])
