"""RDF and the HTML report."""
