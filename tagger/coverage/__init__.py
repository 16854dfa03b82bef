"""When and where a table is: time, box, grids and named places."""
