"""Runs a source through ckanext-harvest's gather, fetch and import stages, in this process."""

from collections import Counter

from ckan import model
from ckan.tests.helpers import call_action
from ckanext.harvest import queue
from ckanext.harvest.model import HarvestJob, HarvestObject, HarvestSource


def harvest_source(url, source_type, **fields):
    user = call_action("get_site_user")["name"]
    source = {"url": url, "name": "the-source", "title": "The source", "source_type": source_type, **fields}
    return call_action("harvest_source_create", {"user": user}, **source)["id"]


def run_harvest(source_id):
    """How many objects ended in each way, and the errors."""
    job = HarvestJob(source=HarvestSource.get(source_id), status="Running")
    job.save()
    harvester = queue.get_harvester(job.source.type)
    objects = [HarvestObject.get(each) for each in queue.gather_stage(harvester, job) or []]
    for each in objects:
        queue.fetch_and_import_stages(harvester, each)
    job.status = "Finished"
    job.save()
    errors = [error.message for error in (*job.gather_errors, *(error for each in objects for error in each.errors))]
    outcome = dict(Counter(each.report_status for each in objects)), errors
    model.Session.remove()
    return outcome
