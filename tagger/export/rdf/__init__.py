"""Results as linked data: one description, written through rdflib or as a stream."""
