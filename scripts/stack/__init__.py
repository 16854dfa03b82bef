"""PostgreSQL, Redis, Solr and CKAN sites on loopback, for the demo, the tests and the benchmarks."""
