"""What both servers ask of a caller: that it is on this machine, or has the token."""

import hmac
from ipaddress import ip_address
from urllib.parse import urlsplit

from search_agent.ports.errors import InvalidInput


def carries_token(authorization: str, token: str) -> bool:
    scheme, _, given = authorization.partition(" ")
    is_same = hmac.compare_digest(given.strip().encode("latin-1", "replace"), token.encode())
    return is_same and scheme.lower() == "bearer"


def host_in(header: str) -> str:
    try:
        return urlsplit(f"//{header}").hostname or ""
    except ValueError:
        return ""


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def check_may_listen(host: str, token: str, setting: str) -> None:
    if not token and not is_loopback(host):
        raise InvalidInput(f"To listen on {host}, set {setting}; without one it serves only this machine.")


def cannot_listen(host: str, port: int, error: Exception) -> InvalidInput:
    why = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
    return InvalidInput(f"Cannot listen on {host} port {port}: {why}. Choose another with --port or --bind.")


def address_of(host: str, port: int) -> str:
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
