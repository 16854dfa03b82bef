"""The wiring between CKAN and the tagger."""

from typing import Any

from ckan import plugins as p
from ckan.config.declaration import Declaration, Key
from ckan.plugins import toolkit as tk

from ckanext.autotag import dcat_wiring, hooks, settings, wording
from ckanext.autotag.jobs.queueing import preload
from ckanext.autotag.jobs.watch import resume_backlog, start_watch
from ckanext.autotag.logic.action import get_actions
from ckanext.autotag.search.facets import label_facets, with_facets
from ckanext.autotag.search.fields import with_auto_tags
from ckanext.autotag.search.query import widen
from ckanext.autotag.views import get_blueprints


@tk.blanket.actions(get_actions)
@tk.blanket.auth_functions
@tk.blanket.blueprints(get_blueprints)
@tk.blanket.helpers
class AutotagPlugin(p.SingletonPlugin):
    p.implements(p.IConfigDeclaration)
    p.implements(p.IConfigurer)
    p.implements(p.IConfigurable)
    p.implements(p.IPluginObserver, inherit=True)
    p.implements(p.IPackageController, inherit=True)
    p.implements(p.ISignal)
    p.implements(p.IFacets)
    p.implements(p.IClick)
    p.implements(p.IForkObserver)

    def declare_config_options(self, declaration: Declaration, key: Key) -> None:
        settings.declare_options(declaration, key)

    def update_config(self, config: Any) -> None:
        tk.add_template_directory(config, "templates")
        tk.add_resource("assets", "autotag")

    def configure(self, config: Any) -> None:
        # A mistyped country stops the start, rather than every job.
        settings.country()
        hooks.listen()
        dcat_wiring.add_profile(config)
        resume_backlog()

    def get_commands(self) -> list[Any]:
        from ckanext.autotag.cli.main import autotag

        return [autotag]

    def before_unload(self, plugin: p.Plugin) -> None:
        if plugin is self:
            hooks.stop_listening()

    def before_fork(self) -> None:
        # Only workers call this.
        start_watch()
        hooks.harmless(preload)()

    def after_dataset_create(self, context: Any, pkg_dict: dict[str, Any]) -> None:
        hooks.dataset_saved(context, pkg_dict.get("id"))

    def after_dataset_update(self, context: Any, pkg_dict: dict[str, Any]) -> None:
        hooks.dataset_saved(context, pkg_dict.get("id"))

    def after_dataset_delete(self, context: Any, pkg_dict: dict[str, Any]) -> None:
        hooks.dataset_deleted(context, pkg_dict.get("id"))

    def get_signal_subscriptions(self) -> dict[Any, list[dict[str, Any]]]:
        return {**hooks.subscriptions(), tk.signals.request_started: [{"receiver": wording.add_translations}]}

    def before_dataset_index(self, pkg_dict: dict[str, Any]) -> dict[str, Any]:
        return with_auto_tags(pkg_dict)

    def before_dataset_search(self, search_params: dict[str, Any]) -> dict[str, Any]:
        hooks.harmless(widen)(search_params)
        return search_params

    def after_dataset_search(self, search_results: dict[str, Any], search_params: dict[str, Any]) -> dict[str, Any]:
        hooks.harmless(label_facets)(search_results)
        return dcat_wiring.note_search(search_results)

    def dataset_facets(self, facets: dict[str, str], package_type: str) -> dict[str, str]:
        return facets if package_type == "harvest" else with_facets(facets)

    def group_facets(self, facets: dict[str, str], group_type: str, package_type: str) -> dict[str, str]:
        return self.dataset_facets(facets, package_type)

    def organization_facets(self, facets: dict[str, str], organization_type: str, package_type: str) -> dict[str, str]:
        return self.dataset_facets(facets, package_type)
