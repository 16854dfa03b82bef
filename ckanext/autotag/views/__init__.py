"""The plugin's own pages."""

from flask import Blueprint

from ckanext.autotag.views import caching, curation, linked_data, links, status


def get_blueprints() -> list[Blueprint]:
    return [caching.blueprint, curation.blueprint, status.blueprint, linked_data.blueprint, links.blueprint]
