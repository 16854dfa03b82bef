import pytest
from ckan.plugins import toolkit as tk

READS = ["autotag_dataset_show", "autotag_link_list"]
EDITS = ["autotag_dataset_retag", "autotag_verdict_list", "autotag_verdict_create"]
REJECT = {"verdict": "reject", "tag": "money"}


def test_a_private_datasets_results_are_for_its_organisation_only(council, app):
    secret = council.publish("secret", "spending-2025-01.csv", private=True)
    calls = [*((action, "secret") for action in READS), ("autotag_resource_show", secret["resources"][0]["id"])]
    for action, reference in calls:
        council.call("member", action, id=reference)
        for stranger in (None, "outsider"):
            with pytest.raises(tk.NotAuthorized):
                council.call(stranger, action, id=reference)
    assert (council.found("money", "member"), council.found("money", "outsider")) == ({"secret"}, set())
    app.get("/autotag/dataset/secret.ttl", status=404)
    assert "secret" not in app.get("/autotag/tag/money").body


def test_only_a_datasets_editors_may_correct_it(months):
    for action in EDITS:
        months.call("editor", action, id="january", **REJECT)
        for stranger in (None, "member", "outsider"):
            with pytest.raises(tk.NotAuthorized):
                months.call(stranger, action, id="january", **REJECT)


def test_who_may_undo_a_verdict(months):
    own = months.call("editor", "autotag_verdict_create", id="january", **REJECT)
    portal_wide = months.call("admin", "autotag_verdict_create", id="february", **REJECT)
    for user, verdict in ((None, own), ("outsider", own), ("editor", portal_wide)):
        with pytest.raises(tk.NotAuthorized):
            months.call(user, "autotag_verdict_delete", id=verdict["id"])
    months.call("editor", "autotag_verdict_delete", id=own["id"])
    months.call("admin", "autotag_verdict_delete", id=portal_wide["id"])
    assert months.found("money") == {"january", "february"}


def test_an_editor_cannot_override_a_sysadmins_rejection(months):
    months.call("admin", "autotag_verdict_create", id="january", **REJECT)
    column = {"resource_id": months.january["resources"][0]["id"], "column": "Amount (£)"}
    for place in ({}, column):
        with pytest.raises(tk.NotAuthorized, match="sysadmin"):
            months.call("editor", "autotag_verdict_create", id="january", verdict="accept", tag="money", **place)
    months.call("admin", "autotag_verdict_create", id="january", verdict="accept", tag="money")
    assert "money" in months.tags("january")


def test_editors_see_and_retry_only_their_own_failures(council):
    council.publish("ours", "allotments.csv")
    council.publish("theirs", "allotments.csv", owner_org="parks", private=True)
    for user, names in (("editor", ["ours"]), ("outsider", ["theirs"]), ("admin", ["ours", "theirs"])):
        assert [each["dataset"]["name"] for each in council.call(user, "autotag_failure_list")["results"]] == names
        assert council.call(user, "autotag_failure_retry")["count"] == len(names)
    for action in ("autotag_failure_list", "autotag_failure_retry", "autotag_personal_list"):
        for stranger in (None, "member"):
            with pytest.raises(tk.NotAuthorized):
                council.call(stranger, action)


def test_questions_are_for_editors_and_about_their_own_datasets(council):
    council.publish("puzzle", "puzzle.csv")
    assert council.call("editor", "autotag_question_show")["dataset"]["name"] == "puzzle"
    assert council.call("outsider", "autotag_question_show") is None
    for user in (None, "member"):
        with pytest.raises(tk.NotAuthorized):
            council.call(user, "autotag_question_show")


def test_a_dataset_that_has_just_moved_is_not_asked_about(council):
    council.publish("puzzle", "puzzle.csv", private=True)
    council.call("admin", "package_owner_org_update", id="puzzle", organization_id="parks")
    assert council.call("editor", "autotag_question_show") is None


def test_the_status_is_for_sysadmins(months):
    assert months.call("admin", "autotag_status_show")["datasets"] == 2
    with pytest.raises(tk.NotAuthorized):
        months.call("editor", "autotag_status_show")


@pytest.mark.parametrize("change", [{"private": True}, {"state": "deleted"}])
def test_a_hidden_dataset_leaves_the_links_before_any_worker_runs(months, app, change):
    def linked(user):
        return [link["other_name"] for link in months.call(user, "autotag_link_list", id="january")]

    assert linked(None) == ["february"]
    months.call("admin", "package_patch", id="february", **change)
    assert linked(None) == linked("outsider") == []
    assert linked("member") == (["february"] if "private" in change else [])
    for path in ("/dataset/january", "/autotag/dataset/january.ttl"):
        body = app.get(path).body
        assert "february" not in body.lower()
        assert months.february["id"] not in body


def test_a_link_verdict_does_not_tell_whether_a_private_dataset_exists(months):
    months.publish("secret", "wards.csv", private=True, owner_org="parks")
    errors = []
    for other in ("secret", "no-such-dataset"):
        with pytest.raises(tk.ValidationError) as raised:
            months.call("editor", "autotag_verdict_create", id="january", other=other, kind="related", verdict="accept")
        errors.append(raised.value.error_dict)
    assert errors[0] == errors[1]


def test_personal_tags_and_the_warning_reach_editors_only(council, app):
    resource = council.publish("staff", "staff.csv")["resources"][0]["id"]
    table = council.call("editor", "autotag_resource_show", id=resource)["tables"][0]
    assert (table["personal"], table["columns"][0]["held_back"]) == (True, True)
    public = [
        repr(council.call("member", "autotag_dataset_show", id="staff")),
        *(app.get(path).body for path in ("/dataset/staff", f"/dataset/staff/resource/{resource}")),
        app.get("/autotag/dataset/staff.ttl").body,
    ]
    for word in ("person-name", "email-auto", "identifiable", "'personal'", "held_back"):
        assert not any(word in text for text in public)
    assert council.found("person-name") == set()
    column = {"resource_id": resource, "column": "Full name", "tag": "person-name"}
    assert council.call("editor", "autotag_verdict_create", id="staff", verdict="accept", **column)["held_back"]
    assert council.found("person-name") == set()
    [listed] = council.call("editor", "autotag_personal_list")["results"]
    assert [verdict["header"] for verdict in listed["accepted"]] == ["Full name"]
    assert council.call("outsider", "autotag_personal_list")["count"] == 0
    verdict = council.call("admin", "autotag_verdict_create", id="staff", verdict="publish", **column)
    assert (council.found("person-name"), council.found("email")) == ({"staff"}, set())
    council.call("editor", "autotag_verdict_delete", id=verdict["id"])
    assert council.found("person-name") == set()


def test_what_an_editor_withdraws_leaves_the_rdf_before_any_worker_runs(council, app):
    files = ("spending-2025-01.csv", "wards.csv")
    dataset = council.publish("draft", *files, private=True, notes="Embargoed", tags=[{"name": "embargoed"}])
    changes = {"private": False, "notes": "Payments", "tags": [], "resources": dataset["resources"][:1]}
    council.call("editor", "package_patch", id="draft", **changes)
    body = app.get("/autotag/dataset/draft.ttl").body
    assert [word in body.lower() for word in ("embargoed", "wards.csv", files[0])] == [False, False, True]


@pytest.mark.ckan_config("WTF_CSRF_ENABLED", True)
def test_a_verdict_form_needs_its_token(months, app):
    client = app.flask_app.test_client()
    client.environ_base |= {"CKAN_LANG": "en", "CKAN_CURRENT_URL": "/"}
    with client.session_transaction() as session:
        session["_user_id"] = months.users["editor"]["id"]
    assert client.post("/autotag/verdict", data={"id": "january", **REJECT}).status_code == 400
    assert "money" in months.tags("january")
