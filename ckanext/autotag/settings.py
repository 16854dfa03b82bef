"""CKAN's configuration, as the tagger's settings."""

from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

import yaml
from ckan.config.declaration import Declaration, Key
from ckan.exceptions import CkanConfigurationException
from ckan.plugins import toolkit as tk

from tagger.download.settings import DownloadSettings
from tagger.tables.limits import Limits


def option(name: str) -> Any:
    return tk.config[f"ckanext.autotag.{name}"]


def suffix() -> str:
    return option("suffix")


def country() -> str | None:
    if not (written := option("country")):
        return None
    from tagger.coverage.places.gazetteer import country_code

    try:
        return country_code(written)
    except ValueError as error:
        raise CkanConfigurationException(f"ckanext.autotag.country: {error}") from error


def skipped_types() -> list[str]:
    return tk.aslist(option("skipped_types"))


def site_address() -> str:
    """With `ckan.root_path`, and the same in every locale."""
    root = (tk.config.get("ckan.root_path") or "").replace("/{{LANG}}", "")
    site = tk.config["ckan.site_url"]
    return (urljoin(site, root) if root else site).rstrip("/")


def declare_options(declaration: Declaration, key: Key) -> None:
    declaration.load_dict(yaml.safe_load(Path(__file__).with_name("config_declaration.yaml").read_bytes()))
    # One option for each of the reader's limits, so that their defaults stand in one place.
    declaration.annotate("Auto-tags, limits on one resource")
    for name, default in asdict(Limits()).items():
        declared = declaration.declare_int(key.ckanext.autotag.limits + name, default)
        declared.append_validators("is_positive_integer")
        declared.set_description(f"The most {name.replace('_', ' ')} allowed.")


def limits() -> Limits:
    return Limits(**{name: int(option(f"limits.{name}")) for name in asdict(Limits())})


def download_settings() -> DownloadSettings:
    return DownloadSettings(
        allowed_hosts=tuple(tk.aslist(option("allowed_hosts"))),
        proxy=tk.config.get("ckan.download_proxy") or None,
        user_agent=f"ckanext-autotag/{version('ckanext-autotag')} (+{tk.config['ckan.site_url']})",
        limits=limits(),
        per_host=int(option("downloads_per_host")),
        total=int(option("downloads_at_once")),
        timeout=int(option("download_timeout")),
    )
