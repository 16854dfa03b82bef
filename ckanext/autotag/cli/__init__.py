"""`ckan autotag`. Every `ckan` command imports this package, so heavy imports wait until a command runs."""
