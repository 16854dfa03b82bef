"""Sources, downloading, the store, and the pipeline that joins them."""
