"""What `--db` is given, as hosts hand it out and as people mistype it."""

import shutil
import socket
import subprocess
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from highcard.errors import BadInput, HighcardError
from highcard.store.opening import open_store
from tests.support.postgres import PASSWORD, Postgres, programs_folder
from tests.support.programs import wait_until
from tests.support.stores import command, execute, fill, listed
from tests.support.wire import TWO_BOTS


@pytest.mark.parametrize(
    "db",
    [
        "host=127.0.0.1 dbname=b password=hunter2",
        "Host=127.0.0.1;Database=b;Password=hunter2",
        "ada:hunter2@127.0.0.1/games",
        "jdbc:postgresql://127.0.0.1/games?password=hunter2",
        "postgresql:/ada:hunter2@127.0.0.1/games",
    ],
)
async def test_a_connection_string_makes_no_file_and_is_never_quoted(db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    refused = await command("db", "upgrade", "--db", db, status=2)
    assert "hunter2" not in refused.stderr + refused.stdout
    assert list(tmp_path.iterdir()) == []


async def test_libpq_s_own_parameters_are_taken(postgres):
    query = "connect_timeout=10&keepalives=1&channel_binding=prefer&options=-c%20work_mem%3D7MB"
    db = f"{postgres.new_database()}?{query}&sslmode=disable"
    assert set(await fill(db, 1)) == await listed(db)
    assert await execute(db, "SHOW work_mem") == [("7MB",)]


async def test_a_plus_in_a_parameter_is_a_plus(postgres):
    await execute(postgres.new_database(), "CREATE ROLE \"a+b\" LOGIN PASSWORD 'c+d'")
    db = f"postgresql://127.0.0.1:{postgres.port}/postgres?user=a+b&password=c+d"
    assert await execute(db, "SELECT current_user::text") == [("a+b",)]


@pytest.mark.parametrize(
    "parameter",
    [
        "channel_binding=require",
        "connect_timeout=soon",
        "sslrootcert=missing.crt&sslmode=verify-full",
        "sslrootcert=system&sslmode=require",
        "pgbouncer=true",
    ],
)
async def test_a_parameter_that_cannot_work_is_named(postgres, parameter):
    with pytest.raises(HighcardError, match=parameter.partition("=")[0]) as refusal:
        await fill(f"{postgres.url('postgres')}?{parameter}", 0)
    assert PASSWORD not in str(refusal.value)


@pytest.mark.parametrize(("given", "used"), [("off", "on"), ("remote_apply", "remote_apply")])
async def test_commits_are_synchronous_whatever_the_host_prefers(postgres, given, used):
    db = f"{postgres.url('postgres')}?synchronous_commit={given}"
    assert await execute(db, "SHOW synchronous_commit") == [(used,)]


async def test_of_two_hosts_the_one_that_answers_is_used(postgres):
    with socket.create_server(("127.0.0.1", 0)) as silent, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        db = postgres.new_database()
        ids = await fill(db, 1)
        for down in (closed, silent):
            both = db.replace("@", f"@127.0.0.1:{down.getsockname()[1]},")
            assert await listed(f"{both}?connect_timeout=1") == set(ids)


def certify_localhost(folder):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=localhost")
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now, now + timedelta(1))
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    (folder / "server.crt").write_bytes(certificate.public_bytes(pem))
    (folder / "server.key").touch(mode=0o600)
    (folder / "server.key").write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    )


@pytest.mark.skipif(not programs_folder(), reason="PostgreSQL is not installed")
async def test_sslrootcert_system_checks_the_server_against_the_system_s_roots(monkeypatch):
    with Postgres(fsync=False) as postgres:
        data = postgres.folder / "data"
        postgres.stop()
        certify_localhost(data)
        shutil.chown(data / "server.key", data.owner())
        (data / "postgresql.auto.conf").write_text("ssl = on\n")
        postgres.start()
        db = f"{postgres.url('postgres').replace('127.0.0.1', 'localhost')}?sslrootcert=system"
        with pytest.raises(HighcardError, match="certificate verify failed"):
            await fill(db, 1)
        monkeypatch.setenv("SSL_CERT_FILE", str(data / "server.crt"))
        assert set(await fill(db, 1)) == await listed(db)


@pytest.fixture
def pgbouncer(postgres):
    program = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")
    if not program:
        pytest.skip("PgBouncer is not installed")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    users, settings = postgres.folder / "users.txt", postgres.folder / "pgbouncer.ini"
    users.write_text(f'"highcard" "{PASSWORD}"\n')
    settings.write_text(
        f"[databases]\n* = host=127.0.0.1 port={postgres.port}\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        f"pool_mode = session\nauth_type = plain\nauth_file = {users}\n"
    )

    def is_listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen([program, "-q", settings], user=postgres.user) as pooler:
        try:
            wait_until(is_listening, "PgBouncer to listen")
            yield postgres.new_database().replace(f":{postgres.port}/", f":{port}/")
        finally:
            pooler.kill()


async def test_a_server_runs_through_pgbouncer_with_its_settings(pgbouncer, host, wire):
    ada = await wire(await host(pgbouncer))
    game = await ada.create(bots=TWO_BOTS[:1])
    await ada.join(game, "Ada")
    await ada.play_on(game, 0, last_turn=2)
    assert await listed(pgbouncer, player="ada") == {game}
    assert await execute(pgbouncer, "SHOW lock_timeout") == [("5s",)]


async def test_a_file_may_have_any_name_after_a_dot_and_a_slash(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    await fill("./user=ada.db", 1)
    with pytest.raises(BadInput, match=r"put \./ before"):
        async with open_store("user=ada.db"):
            pass
