"""Auto-tags in Solr."""
