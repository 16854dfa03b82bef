"""Matching CKAN's resources with what is stored of them."""

from ckan import model

from tagger.catalogue.records import TaggedDataset, TaggedResource


def stored_resource(tagged: TaggedDataset | None, resource: model.Resource) -> TaggedResource | None:
    """A harvest may have given it a new id since it was tagged."""
    stored = tagged.resources if tagged else ()
    same_id = [each for each in stored if each.resource.id == resource.id]
    return next(iter(same_id or (each for each in stored if resource.url and each.resource.url == resource.url)), None)
