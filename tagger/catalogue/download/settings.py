"""What an administrator may choose about downloading."""

from dataclasses import dataclass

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
