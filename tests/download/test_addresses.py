import socket
from ipaddress import ip_address

import pytest

from tagger.download.addresses import is_public, permitted_addresses
from tagger.download.settings import typed_hosts
from tagger.errors import FileError

PRIVATE = """127.0.0.1 127.9.9.9 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1 192.0.0.8
255.255.255.255 :: ::1 fe80::1 fc00::1 fec0::1 ff02::1 ::ffff:127.0.0.1 ::ffff:10.0.0.1 ::127.0.0.1 64:ff9b::a00:1
2002:7f00:1::"""


# The platform and metadata addresses of Azure, AWS, Google, Alibaba, Oracle and IBM. Nothing connects to them here.
CLOUD = """168.63.129.16 ::ffff:168.63.129.16 169.254.169.254 169.254.170.2 fd00:ec2::254 fd20:ce::254 100.100.100.200
192.0.0.192 161.26.0.10 166.9.0.1"""


@pytest.mark.parametrize("address", PRIVATE.split() + CLOUD.split())
def test_private_addresses(address):
    assert not is_public(ip_address(address))


@pytest.mark.parametrize("address", ["93.184.215.14", "2a00:1450::1", "::ffff:93.184.215.14", "64:ff9b::5db8:d70e"])
def test_public_addresses(address):
    assert is_public(ip_address(address))


@pytest.fixture
def resolves_to(monkeypatch):
    def answer(*addresses):
        monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: [(0, 0, 0, "", (a, 80)) for a in addresses])

    return answer


def test_only_the_public_addresses_of_a_name_are_used(resolves_to):
    resolves_to("10.0.0.1", "93.184.215.14")
    assert permitted_addresses("files.example", 80, ()) == ["93.184.215.14"]


@pytest.mark.parametrize("entry", ["files.example", "FILES.example:80", "10.0.0.1", "10.0.0.0/8"])
def test_a_setting_allows_a_private_host(resolves_to, entry):
    resolves_to("10.0.0.1")
    assert permitted_addresses("files.example", 80, (entry,)) == ["10.0.0.1"]


@pytest.mark.parametrize("entry", ["example", "files.example:81", "10.0.0.2", "10.1.0.0/16", ""])
def test_a_setting_allows_no_more_than_it_names(resolves_to, entry):
    resolves_to("10.0.0.1")
    with pytest.raises(FileError, match="private"):
        permitted_addresses("files.example", 80, (entry,))


def test_typed_links_give_their_hosts():
    links = ["http://me:x@Files.example:8800/a", "https://[::1]:5/", "https://data.example", "a.csv", "http://["]
    assert typed_hosts(links) == ("files.example:8800", "[::1]:5", "data.example")
