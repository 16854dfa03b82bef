"""The catalogues that can be listed without CKAN: portals, DCAT, web indexes and folders."""
