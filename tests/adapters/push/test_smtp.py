"""Logging in, over TLS, to a real server with a certificate made for the test."""

import ipaddress
import ssl
from datetime import UTC, datetime, timedelta

import pytest
from aiosmtpd.smtp import AuthResult
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from adapters.errors import RefusedError, UnavailableError
from adapters.mail import Mailer, SmtpSettings
from demo.chat.mailbox import smtp_server
from egress import Policy
from tests.standins.push import Mailbox


@pytest.fixture
def certificate(tmp_path):
    key, name, now = (
        ec.generate_private_key(ec.SECP256R1()),
        x509.Name.from_rfc4514_string("CN=test"),
        datetime.now(UTC),
    )
    loopback = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path = tmp_path / "server.pem"
    path.write_bytes(builder.add_extension(loopback, False).sign(key, hashes.SHA256()).public_bytes(pem) + private)
    return path


def send(server, **changes):
    given = {"port": server["XIAOBAN_SMTP_PORT"], "user": "bot", "password": "right"} | changes
    settings = SmtpSettings(host="127.0.0.1", sender="bot@example.com", **given)
    Mailer(settings, Policy()).send(["a@example.com"], "日报\nBcc: b@example.com", "你好")


def test_the_password_goes_only_to_a_trusted_server_over_tls(certificate, monkeypatch):
    def authenticator(server, session, envelope, mechanism, login):
        return AuthResult(success=login.password == b"right", handled=False)

    box, tls = Mailbox(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate)
    with smtp_server(box, tls_context=tls, auth_required=True, authenticator=authenticator) as server:
        with pytest.raises(RefusedError, match="CERTIFICATE_VERIFY_FAILED"):
            send(server)
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        with pytest.raises(RefusedError, match="check XIAOBAN_SMTP_USER"):
            send(server, password="wrong")
        send(server)
    assert [mail["Subject"] for mail in box.mail] == ["日报 Bcc: b@example.com"] and box.recipients == [
        ["a@example.com"]
    ]

    with smtp_server(box) as server:
        for security in ("starttls", "tls"):
            with pytest.raises(RefusedError, match="XIAOBAN_SMTP_SECURITY"):
                send(server, security=security)
    with pytest.raises(UnavailableError):
        send(server)


def test_port_465_implies_tls_unless_the_setting_says_otherwise():
    def security(**given):
        return SmtpSettings(host="127.0.0.1", sender="bot@example.com", **given).security

    assert [security(port=port) for port in (465, 994, 587, 25, None)] == ["tls", "tls", *["starttls"] * 3]
    assert security(port=465, security="none") == "none"
