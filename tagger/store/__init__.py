"""Everything that is kept, written once for PostgreSQL and SQLite. Functions take an open connection."""
