"""What an administrator may choose about downloading."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from tagger.tables.limits import DEFAULT_LIMITS, Limits


@dataclass(frozen=True)
class DownloadSettings:
    # Reached even though they are private: `name`, `name:port`, an address, or a network such as `10.1.0.0/16`.
    allowed_hosts: tuple[str, ...] = ()
    proxy: str | None = None
    user_agent: str = "ckanext-autotag"
    limits: Limits = DEFAULT_LIMITS
    # Downloads at once, from one host and in all.
    per_host: int = 4
    total: int = 32
    # Seconds for which a server may say nothing.
    timeout: float = 30
    # Without `proxy`, follow `http_proxy`, `https_proxy` and `no_proxy`, as a command's user expects.
    proxy_variables: bool = False


def typed_hosts(urls: Iterable[str]) -> tuple[str, ...]:
    """The hosts of links that a user typed, which are trusted, as entries for `allowed_hosts`."""
    hosts = []
    for url in urls:
        with suppress(ValueError):
            parts = urlsplit(url.strip())
            if name := parts.hostname:
                # Without a port the name stands alone, so that a redirect from http to https is followed.
                hosts.append((f"[{name}]" if ":" in name else name) + (f":{parts.port}" if parts.port else ""))
    return tuple(hosts)
