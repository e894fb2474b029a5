"""What FFmpeg is told when it opens a URL."""

import os

import certifi

_ENCRYPTED = ("https", "rtmps", "rtmpts", "rtsps", "tls")


def network_options(url: str, timeout: int) -> dict[str, str]:
    """`timeout` is in seconds. Left alone, PyAV finds no certificates on Debian."""
    scheme = url.partition(":")[0].lower()
    # RTSP ignores the option that other protocols take, and its own would make RTMP listen.
    options = {"timeout" if scheme.startswith("rtsp") else "rw_timeout": str(timeout * 1_000_000)}
    if scheme in (*_ENCRYPTED, "http"):  # which may redirect to https
        options |= {"tls_verify": "1", "ca_file": os.environ.get("SSL_CERT_FILE") or certifi.where()}
    return options


def certificate_advice(url: str) -> str:
    """FFmpeg gives a certificate that it does not trust the same error as any broken connection."""
    if url.partition(":")[0].lower() not in _ENCRYPTED:
        return ""
    return " Its certificate may not be trusted: for a server of your own, name its certificate in SSL_CERT_FILE."
