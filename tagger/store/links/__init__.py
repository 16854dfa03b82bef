"""Links between datasets: their index in the store, and reading them from it."""
