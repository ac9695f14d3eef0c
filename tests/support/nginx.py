"""The site of deploy/nginx.conf, in a real nginx on loopback."""

import os
import shutil
import socket
import subprocess
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.support import ROOT, commands_in
from tests.support.programs import wait_until

# Every real visitor here comes from loopback, so this header lets a test stand somewhere else.
VISITOR_HEADER = "X-Test-Visitor"

_AROUND_THE_SITE = """
    daemon off; master_process off; pid nginx.pid;
    worker_processes 1;
    events {{ worker_connections 768; }}
    http {{
        client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
        uwsgi_temp_path temp; scgi_temp_path temp;
        set_real_ip_from 127.0.0.1; real_ip_header {header};
        {site}
    }}
"""


def nginx_program():
    return shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")


class Nginx:
    """Only ports and paths are changed, and TLS is taken out for a load that does not speak it."""

    def __init__(self, folder, server_ports, *, tls=True):
        self.folder = folder
        self.port, self.redirecting_port = _free_port(), _free_port()
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}"
        self.certificate = folder / "fullchain.pem"
        site = (ROOT / "deploy" / "nginx.conf").read_text()
        for written, here in {
            "server 127.0.0.1:8765;": "".join(f"server 127.0.0.1:{n};" for n in server_ports),
            "listen 80;": f"listen 127.0.0.1:{self.redirecting_port};",
            "listen 443 ssl http2;": f"listen 127.0.0.1:{self.port}{' ssl http2' if tls else ''};",
            "/etc/letsencrypt/live/cards.example": str(folder),
            "/var/log/nginx": str(folder),
        }.items():
            assert written in site
            site = site.replace(written, here)
        (folder / "nginx.conf").write_text(
            _AROUND_THE_SITE.format(site=site, header=VISITOR_HEADER)
        )
        # What surrounds the site is as Debian has it, until the manual's step changes it.
        (step,) = commands_in("operations", "worker_connections")
        subprocess.run(step.replace("/etc/nginx", str(folder)), shell=True, check=True)
        _make_certificate(self.certificate, folder / "privkey.pem")

    def __enter__(self):
        errors = self.folder / "start.log"
        command = [nginx_program(), "-p", self.folder, "-c", "nginx.conf", "-e", errors]
        self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL)

        def is_listening():
            assert self.process.poll() is None, errors.read_text()
            return (self.folder / "nginx.pid").exists()

        wait_until(is_listening, "nginx to listen")
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait()


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def _make_certificate(certificate, private_key):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name, day = x509.Name.from_rfc4514_string("CN=cards.example"), timedelta(days=1)
    here = x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    signed = builder.add_extension(here, critical=False).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    certificate.write_bytes(signed.public_bytes(pem))
    private_key.write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
