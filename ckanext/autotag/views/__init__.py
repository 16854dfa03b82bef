"""The plugin's own pages."""

from flask import Blueprint

from ckanext.autotag.views import curation, linked_data


def get_blueprints() -> list[Blueprint]:
    return [curation.blueprint, linked_data.blueprint]
