"""What the portal says, as its visitors would ask."""

from ckan.tests.helpers import call_action

SPENDING = "spending-2025-01.csv"


def result(dataset):
    return call_action("autotag_dataset_show", id=dataset["id"])


def tags(dataset):
    return {tag["id"] for tag in result(dataset)["tags"]}


def found(fq="", q=""):
    """The names that a stranger's search finds."""
    answer = call_action("package_search", {"user": "", "ignore_auth": False}, fq=fq, q=q, include_private=True)
    return {each["name"] for each in answer["results"]}
