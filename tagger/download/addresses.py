"""Which addresses may be connected to."""

import socket
from collections.abc import Sequence
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from tagger.errors import FileError
from tagger.messages import Message

Address = IPv4Address | IPv6Address

_NAT64 = ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ip_network("2000::/3")
# Some Python releases call these public: protocol assignments, and the 6to4 and Teredo tunnels.
_SPECIAL = tuple(map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "2002::/16", "2001::/23")))
# Public by number, but a cloud keeps them for its own machines: Azure's platform, and IBM Cloud's private services.
_CLOUD = tuple(map(ip_network, ("168.63.129.16/32", "161.26.0.0/16", "166.8.0.0/14")))


def is_public(address: Address) -> bool:
    if isinstance(address, IPv6Address):
        if address.ipv4_mapped or address in _NAT64:
            return is_public(IPv4Address(address.packed[-4:]))
        if address not in _GLOBAL_UNICAST:
            return False
    reserved = any(address in network for network in (*_SPECIAL, *_CLOUD))
    return address.is_global and not address.is_multicast and not reserved


def permitted_addresses(host: str, port: int, allowed_hosts: Sequence[str]) -> list[str]:
    """Looks the host up once. Connect to what this returns, since a second look-up could answer differently."""
    host = host.strip("[]")
    found = [str(entry[4][0]) for entry in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]
    name = host.lower().rstrip(".")
    spellings = {name, f"[{name}]", f"[{name}]:{port}" if ":" in name else f"{name}:{port}"}
    if any(entry.lower() in spellings for entry in allowed_hosts):
        return found
    if permitted := [address for address in found if _is_permitted(ip_address(address), allowed_hosts)]:
        return permitted
    raise FileError("private-address", Message("The link leads to a private network address, which is not allowed."))


def _is_permitted(address: Address, allowed_hosts: Sequence[str]) -> bool:
    for entry in allowed_hosts:
        with suppress(ValueError):
            if address in ip_network(entry, strict=False):
                return True
    return is_public(address)
