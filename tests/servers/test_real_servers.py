"""`autotag harvest` through Apache's and nginx's own index pages, TLS and a forward proxy, all on loopback."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from scripts.stack.daemons import Daemon, free_port, listens
from scripts.stack.programs import CHECKOUT, HOME, locked

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not shutil.which("apt-get"), reason="The servers are Debian's")]

PACKAGES = HOME / "web-servers"
MODULES = ("mpm_event", "authz_core", "autoindex", "dir", "ssl")
FILES = ("Bäume & Parks/street trees, planted in the years from 2019 to 2021.csv", "money/2025/spending #1.csv")


@pytest.fixture(scope="module")
def folder():
    """Not pytest's own, which the servers could not read once they have given up root."""
    with locked(HOME / "web-servers.lock"):
        if not (PACKAGES / "run").exists():
            wanted = ["apache2-bin", "nginx", "tinyproxy-bin"]
            subprocess.run([CHECKOUT / "scripts/unpack-packages", PACKAGES, *wanted], check=True, capture_output=True)
    with tempfile.TemporaryDirectory() as name:
        path = Path(name)
        for file in FILES:
            (path / "site/data" / file).parent.mkdir(parents=True)
            (path / "site/data" / file).write_text(f"Year,Amount (£)\n2019,{len(file)}.50\n2021,99.00\n")
        request = "req -x509 -newkey ed25519 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
        keys = ["-keyout", path / "key.pem", "-out", path / "certificate.pem"]
        subprocess.run(["openssl", *request.split(), *keys], check=True, capture_output=True)
        subprocess.run(["chmod", "-R", "a+rX", path], check=True)
        yield path


@pytest.fixture
def start(folder, request):
    def start_it(name, configuration, program, *arguments):
        port, daemon, path = free_port(), Daemon(folder, name), folder / f"{name}.conf"
        path.write_text(configuration.replace("PORT", str(port)).replace("HERE", str(folder)))
        daemon.start([PACKAGES / "run", program, *arguments, path])
        request.addfinalizer(lambda: daemon.stop(signal.SIGTERM))
        daemon.wait_until(lambda: listens(port))
        return f"127.0.0.1:{port}"

    return start_it


def apache(start, options):
    modules = PACKAGES / "root/usr/lib/apache2/modules"
    loaded = "".join(f"LoadModule {name}_module {modules}/mod_{name}.so\n" for name in MODULES)
    configuration = f"""{loaded}
        ServerName 127.0.0.1
        Listen 127.0.0.1:PORT
        PidFile HERE/httpd.id
        DefaultRuntimeDir HERE
        ErrorLog HERE/httpd.errors
        User nobody
        Group nogroup
        DocumentRoot HERE/site
        Options +Indexes
        IndexOptions {options}
        SSLEngine on
        SSLCertificateFile HERE/certificate.pem
        SSLCertificateKeyFile HERE/key.pem
    """
    return start("apache", configuration, "usr/sbin/apache2", "-DFOREGROUND", "-f")


def nginx(start, options):
    paths = " ".join(f"{kind}_temp_path HERE/{kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    configuration = f"""daemon off; master_process off; pid HERE/nginx.id; events {{}}
        http {{ access_log off; {paths} server {{
            listen 127.0.0.1:PORT ssl; ssl_certificate HERE/certificate.pem; ssl_certificate_key HERE/key.pem;
            root HERE/site; autoindex on; {options}
        }} }}"""
    return start("nginx", configuration, "usr/sbin/nginx", "-e", "stderr", "-c")


def harvest(host, out, **variables):
    environment = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    command = [Path(sys.executable).with_name("autotag"), "harvest", f"https://{host}/data", "--out", out]
    return subprocess.run([*command, "--format=json"], env=environment | variables, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("server", "options"),
    [(apache, "FancyIndexing HTMLTable"), (apache, "Charset=UTF-8"), (nginx, "gzip on; gzip_types *;")],
)
def test_a_real_index_is_harvested_over_tls_and_then_found_unchanged(start, folder, tmp_path, server, options):
    host = server(start, options)
    for changed in (2, 0):
        run = harvest(host, tmp_path, SSL_CERT_FILE=str(folder / "certificate.pem"))
        assert run.returncode == 0, run.stderr
        outcome = json.loads(run.stdout)
        assert [outcome[key] for key in ("datasets", "files_read", "changed", "notes")] == [2, 2, changed, []]
    assert "Bäume & Parks" in (tmp_path / "catalog.ttl").read_text()


def test_a_certificate_that_nobody_vouches_for_is_refused(start, tmp_path):
    run = harvest(nginx(start, ""), tmp_path)
    assert (run.returncode, "certificate is not valid" in run.stderr) == (1, True)


def test_tls_goes_through_the_proxy_that_the_environment_names(start, folder, tmp_path):
    host = nginx(start, "")
    proxy = start("proxy", "Listen 127.0.0.1\nPort PORT\nBasicAuth me secret\n", "usr/bin/tinyproxy", "-d", "-c")
    trusting = {"SSL_CERT_FILE": str(folder / "certificate.pem")}
    refused = harvest(host, tmp_path, https_proxy=f"http://me:wrong@{proxy}", **trusting)
    assert (refused.returncode, "proxy" in refused.stderr) == (1, True)
    run = harvest(host, tmp_path, https_proxy=f"http://me:secret@{proxy}", **trusting)
    assert json.loads(run.stdout)["files_read"] == 2
    assert f"CONNECT {host}" in Daemon(folder, "proxy").log.read_text()
