"""Results made up for the exports' tests, so that these need no model."""

import base64
import gzip
import io
import re
from dataclasses import replace

from tagger.export.rdf.documents import write_catalogue
from tagger.export.rdf.listing import Catalogue, dataset_description
from tagger.export.rdf.publication import Publication
from tagger.links.cards import Link
from tagger.tagging.records import Dataset, Failure, Resource, Summary, TaggedDataset, TaggedResource
from tagger.tagging.results import Claim, Coverage, TaggedColumn, TaggedTable
from tagger.tagging.vocabulary import shipped_vocabulary

PUBLICATION = Publication(shipped_vocabulary())
POSTCODE = (Claim("postcode", 0.91, reasons=("the values look like postcodes",)), Claim("address", 0.95))
COLUMNS = (
    TaggedColumn(0, "Post code", "postcode", POSTCODE),
    TaggedColumn(1, "Amount (£)", "currency", (Claim("money", 1.0, origin="curator"),)),
    TaggedColumn(2, None, "integer", ()),
)


def tagged(name="grants", columns=COLUMNS, url="https://files.example/grants.csv", **fields):
    resource = Resource("first", url, "Grants paid", "xlsx" if url.endswith("xlsx") else "csv")
    summary = Summary(
        tags=(Claim("money", 0.98), Claim("postcode", 0.91)),
        topics=(Claim("finance", 0.8),),
        coverage=Coverage("2025-01-06", "2025-02-20", (-1.5, 53.0, -1.25, 53.75)),
        column_names=tuple(column.header for column in columns if column.header),
    )
    record = Dataset(name, name, **{"title": name.title(), "resources": (resource,), **fields})
    read = TaggedResource(resource, (TaggedTable("", 40, False, tuple(columns)),))
    return TaggedDataset(record, summary, (read,), "model-1", 1.75e9)


def failed(name="minutes"):
    whole = tagged(name)
    unread = TaggedResource(whole.dataset.resources[0], failure=Failure("web-page", "This is a web page, not a table."))
    return replace(whole, summary=Summary(), resources=(unread,))


def link(other, kind="joinable", score=0.92, reason="92% of Post code is in Wards: Code"):
    columns = ("Post code", "Code") if kind == "joinable" else (None, None)
    return Link(other, other, other.title(), kind, score, reason, *columns)


def catalogue_text(listed, syntax="turtle", site=""):
    publication, file = replace(PUBLICATION, site=site), io.BytesIO()
    datasets = (dataset_description(*entry, publication) for entry in listed)
    write_catalogue(file, Catalogue("", homepage=site), datasets, publication, syntax)
    return file.getvalue()


def entries():
    return [
        (tagged(publisher="council", publisher_title="The council", licence="Open"), [link("wards")]),
        (tagged("wards", description="Boundaries", landing_page="https://data.example/wards"), []),
        (failed(), [link("grants", "related", 0.4, "Both are about grants")]),
    ]


def unpacked(text):
    """A published file, with whatever the report has compressed in it."""
    packed = re.findall(r"H4sI[A-Za-z0-9+/=]+", text)
    return text + "".join(gzip.decompress(base64.b64decode(each)).decode() for each in packed)
