"""The backlog is a table. Redis holds at most one waiting job, which any worker takes to drain it."""
