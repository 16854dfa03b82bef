import pytest
from ckan.tests import factories, helpers

from tests.people import STAFF

PASSWORD = "a long test password"
PUZZLE = "Kind,Val 1,X,Loc,Num\n" + "".join(
    f"<i>k{n % 3},{n * 7}.5,{1990 + n},Avon {n},{n % 12 + 1}\n" for n in range(30)
)


class Council:
    """Two organisations with an editor each, and tagged datasets."""

    def __init__(self, file_server, run_worker):
        self.files, self.run_worker = file_server, run_worker
        self.users = {name: factories.User(name=name, password=PASSWORD) for name in ("editor", "member", "outsider")}
        self.users["admin"] = factories.Sysadmin(name="admin", password=PASSWORD)
        members = [{"name": "editor", "capacity": "editor"}, {"name": "member", "capacity": "member"}]
        factories.Organization(name="finance", users=members)
        factories.Organization(name="parks", users=[{"name": "outsider", "capacity": "editor"}])
        file_server.link("staff.csv", STAFF)
        file_server.link("puzzle.csv", PUZZLE)

    def publish(self, name, *files, **fields):
        resources = [{"url": self.files.link(file), "name": file} for file in files]
        fields = {"title": name.capitalize(), "notes": "", "owner_org": "finance", **fields}
        dataset = factories.Dataset(name=name, resources=resources, **fields)
        self.run_worker()
        return dataset

    def call(self, user, action, **data):
        return helpers.call_action(action, {"user": user or "", "ignore_auth": False}, **data)

    def headers(self, user):
        return {"Authorization": factories.APIToken(user=user)["token"]} if user else {}

    def tags(self, name, user=None):
        return {claim["id"] for claim in self.call(user, "autotag_dataset_show", id=name)["tags"]}

    def found(self, tag, user=None):
        results = self.call(user, "package_search", fq=f"vocab_auto_tags:{tag}-auto", include_private=True)["results"]
        return {each["name"] for each in results}


@pytest.fixture
def council(file_server, run_worker):
    return Council(file_server, run_worker)


@pytest.fixture
def months(council):
    council.january = council.publish("january", "spending-2025-01.csv")
    council.february = council.publish("february", "spending-2025-02.csv")
    return council


@pytest.fixture
def log_in(council):
    def as_user(page, name):
        page.goto("/user/login")
        page.fill("#field-login", name)
        page.fill("#field-password", PASSWORD)
        page.press("#field-password", "Enter")
        page.wait_for_url("**/dashboard/**")

    return as_user
