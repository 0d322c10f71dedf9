"""A PostgreSQL URL, as libpq and hosts write it, in the terms of asyncpg.

asyncpg sends each parameter that it does not know to the server, as a setting.
"""

import ssl
from typing import Any

from sqlalchemy import URL

from corpus.errors import FaqtotumError

# These tune or label a connection, and it is as safe without them.
_WITHOUT_EFFECT = {
    *("keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count"),
    *("tcp_user_timeout", "load_balance_hosts", "client_encoding", "fallback_application_name"),
    *("sslcompression", "sslsni", "sslkeylogfile", "gssdelegation"),
    *("min_protocol_version", "max_protocol_version"),
}
# These demand something that the driver cannot do, unless they have one of the given values.
_UNSUPPORTED = {
    "gssencmode": ("disable", "prefer"),
    "sslcertmode": ("allow",),
    "replication": ("0", "false", "off", "no"),
    **dict.fromkeys(("require_auth", "requirepeer", "sslcrldir"), ()),
    **dict.fromkeys(("scram_client_key", "scram_server_key", "oauth_issuer", "oauth_scope"), ()),
    **dict.fromkeys(("oauth_client_id", "oauth_client_secret"), ()),
}


def connect_arguments(url: URL) -> dict[str, Any]:
    """Keywords for `asyncpg.connect`."""
    query = {name: values[-1] for name, values in url.normalized_query.items()}
    query = {name: value for name, value in query.items() if name not in _WITHOUT_EFFECT}
    for name, harmless in _UNSUPPORTED.items():
        if name in query and query.pop(name) not in harmless:
            raise FaqtotumError(f"faqtotum cannot honour {name} in DATABASE_URL. Remove it.")
    arguments: dict[str, Any] = {}
    seconds = query.pop("connect_timeout", "0")
    if not seconds.removeprefix("-").isdecimal():
        raise FaqtotumError("connect_timeout in DATABASE_URL must be a whole number of seconds.")
    if int(seconds) > 0:
        arguments["timeout"] = int(seconds)
    if "hostaddr" in query:
        url = url.set(host=query.pop("hostaddr"))
    context = _rewrite_tls(query)
    if context:
        arguments["ssl"] = context
    return arguments | {"dsn": url.set(query=query).render_as_string(hide_password=False)}


def _rewrite_tls(query: dict[str, str]) -> ssl.SSLContext | None:
    """Rewrite the parameters about TLS. A context is needed to trust the system's authorities."""
    if {query.pop("ssl", ""), query.pop("requiressl", "")} & {"true", "1", "require"}:
        query.setdefault("sslmode", "require")
    # asyncpg has no channel binding. Checking the certificate keeps an impostor out as well.
    if query.pop("channel_binding", "") == "require":
        query.setdefault("sslrootcert", "system")
        if query.get("sslmode") != "verify-ca":
            query["sslmode"] = "verify-full"
    if query.get("sslrootcert") != "system":
        return None
    del query["sslrootcert"]
    context = ssl.create_default_context()
    if "sslcert" in query:
        context.load_cert_chain(query["sslcert"], query.get("sslkey"), query.get("sslpassword"))
    return context
