"""The town, region or country that a table covers."""
