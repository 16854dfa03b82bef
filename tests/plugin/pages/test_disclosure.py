import random
import re

import pytest
from ckan import model, plugins
from ckan.plugins import toolkit as tk

from ckanext.autotag.cli.main import autotag
from tagger.tagging.vocabulary import shipped_vocabulary
from tests.people import clients

MARKERS = ("zebrafinch", "quokka", "axolotl")
PERSONAL = sorted(tag for tag, concept in shipped_vocabulary().tags.items() if concept.personal)


class Guard(plugins.SingletonPlugin):
    """Shows a resource that is marked as restricted to its dataset's editors, and to the user called member."""

    plugins.implements(plugins.IAuthFunctions)

    def get_auth_functions(self):
        @tk.chained_auth_function
        @tk.auth_allow_anonymous_access
        def resource_show(next_auth, context, data_dict):
            resource = model.Resource.get(data_dict["id"])
            if resource and resource.extras.get("restricted") and context.get("user") not in ("editor", "member"):
                return {"success": False}
            return next_auth(context, data_dict)

        # CKAN's own dataset page fails where this is refused.
        resource_view_list = tk.auth_allow_anonymous_access(lambda context, data_dict: {"success": True})
        return {"resource_show": resource_show, "resource_view_list": resource_view_list}


@pytest.fixture
def guard(portal, app, monkeypatch):
    installed = plugins.core._get_service
    monkeypatch.setattr(plugins.core, "_get_service", lambda name: Guard() if name == "guard" else installed(name))
    plugins.load("guard")
    yield
    plugins.unload("guard")


def marked_wards(council, marker, file):
    council.files.link(file, council.files.files["wards.csv"].decode().replace("Ward ", f"Ward {marker} ", 2))
    return file


def public_outputs(council, app, datasets):
    """All that a signed-out visitor can get of these datasets."""
    paths = ["/dataset/", "/catalog.ttl", "/autotag/tag/region", "/autotag/tag/person-name"]
    paths.append('/api/action/package_search?fl=*&facet.field=["vocab_auto_columns","vocab_auto_column_tags"]')
    for dataset in datasets:
        name = dataset["name"]
        paths += [f"/dataset/{name}", f"/dataset/{name}.ttl", f"/autotag/dataset/{name}.ttl"]
        paths += [f"/autotag/dataset/{name}/{page}" for page in ("links", "series")]
        paths += [f"/api/action/autotag_{action}?id={name}" for action in ("dataset_show", "link_list", "verdict_list")]
        for resource in dataset["resources"]:
            paths += [
                f"/dataset/{name}/resource/{resource['id']}",
                f"/api/action/autotag_resource_show?id={resource['id']}",
            ]
    outputs = {path: app.get(path).body for path in paths}
    for marker in MARKERS:
        outputs[f"search for {marker}"] = marker * council.call(None, "package_search", q=marker)["count"]
    return outputs


def leaks(outputs, words=MARKERS):
    return {path: found for path, text in outputs.items() if (found := set(re.findall("|".join(words), text.lower())))}


@pytest.mark.ckan_config("ckan.plugins", "autotag dcat")
def test_no_verdict_lets_a_marker_word_reach_a_visitor(guard, council, app, tmp_path):
    rng = random.Random(0)
    council.files.link("clients.csv", clients("zebrafinch"))
    datasets = [council.publish(name, "clients.csv", title="Records") for name in ("one", "two")]
    datasets.append(council.publish("secret", marked_wards(council, "axolotl", "a.csv"), private=True))
    datasets.append(council.publish("guarded", marked_wards(council, "quokka", "b.csv"), "spending-2025-01.csv"))
    council.call("editor", "resource_patch", id=datasets[-1]["resources"][0]["id"], restricted="yes")
    judged, given = list(datasets), []
    datasets.append(council.publish("wards", "wards.csv"))
    for _ in range(25):
        dataset, user = rng.choice(judged), rng.choice(["editor", "editor", "admin"])
        [table] = council.call("editor", "autotag_resource_show", id=dataset["resources"][0]["id"])["tables"]
        column = rng.choice(table["columns"])
        tag = column["tags"][0]["id"] if column["tags"] and rng.random() < 0.7 else rng.choice(PERSONAL)
        place = {"resource_id": dataset["resources"][0]["id"], "column": column["key"]} if rng.random() < 0.7 else {}
        verdict = {"id": dataset["id"], "tag": tag, "verdict": rng.choice(["accept", "reject"]), **place}
        try:
            given.append(council.call(user, "autotag_verdict_create", **verdict))
        except tk.NotAuthorized:
            council.call("admin", "autotag_verdict_delete", id=given.pop(rng.randrange(len(given)))["id"])
    assert not leaks(public_outputs(council, app, datasets))
    council.run_worker()
    outputs = public_outputs(council, app, datasets)
    with app.flask_app.test_request_context():
        autotag.main(["export", "--out", str(tmp_path / "all.ttl")], standalone_mode=False)
    assert not leaks(outputs | {"export": (tmp_path / "all.ttl").read_text()})
    flagged = {path: text for path, text in outputs.items() if re.search(r"[/=](one|two)\b", path)}
    assert not leaks(flagged, [*(f"{tag}-auto" for tag in PERSONAL), "patel", "polygon"])

    whole = {"id": "one", "resource_id": datasets[0]["resources"][0]["id"], "verdict": "publish"}
    publication = council.call("editor", "autotag_verdict_create", **whole)
    council.run_worker()
    assert {"search for zebrafinch", "/catalog.ttl"} <= leaks(public_outputs(council, app, datasets[:1])).keys()
    council.call("editor", "autotag_verdict_delete", id=publication["id"])
    assert not leaks(public_outputs(council, app, datasets))


@pytest.mark.ckan_config("ckan.plugins", "autotag dcat")
def test_a_restriction_holds_before_any_worker_runs_and_spares_those_who_may_see(guard, council, app):
    guarded = council.publish("guarded", marked_wards(council, "quokka", "b.csv"), "spending-2025-01.csv")
    datasets, resource = [guarded, council.publish("wards", "wards.csv")], guarded["resources"][0]["id"]
    assert "/dataset/wards" in leaks(public_outputs(council, app, datasets))
    council.call("editor", "resource_patch", id=resource, restricted="yes")
    assert not leaks(public_outputs(council, app, datasets))
    council.run_worker()
    assert not leaks(public_outputs(council, app, datasets))
    assert council.found("money") == {"guarded"}
    for user, shown in (("member", True), ("outsider", False)):
        assert ("quokka" in repr(council.call(user, "autotag_dataset_show", id="guarded"))) == shown


@pytest.mark.ckan_config("ckan.plugins", "autotag dcat")
@pytest.mark.ckan_config("ckan.cache_enabled", True)
def test_nothing_that_a_user_is_sent_may_be_kept_by_a_shared_cache(council, app):
    resource = council.publish("secret", "staff.csv", private=True)["resources"][0]["id"]
    own = ["dataset/secret.ttl", "dataset/secret.jsonld", "tag/money", "tag/money.ttl", "review", "files", "people"]
    actions = ["dataset_show?id=secret", f"resource_show?id={resource}", "link_list?id=secret", "question_show"]
    paths = [*(f"/autotag/{each}" for each in own), *(f"/api/action/autotag_{each}" for each in actions)]
    headers = council.headers("admin")
    for path in [*paths, "/dataset/secret", "/dataset/secret.ttl", "/ckan-admin/autotag"]:
        control = app.get(path, headers=headers, status=200).cache_control
        assert (bool(control.private), bool(control.public)) == (True, False), path
    assert app.get("/autotag/tag.ttl").cache_control.public
