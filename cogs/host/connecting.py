"""Why Discord cannot be reached, in words for the host, and whether starting again can help."""

import os
from http import HTTPStatus

import aiohttp
import discord

from data.settings import BadSetting

FAILURES = (discord.DiscordException, aiohttp.ClientError, OSError)
REJECTED = (
    "Discord rejected DISCORD_TOKEN: press Reset Token on the Bot page of the developer portal, "
    "and put the new one where the old one is: in the environment, or else in .env."
)
_OUTDATED = "Discord no longer accepts {} that this release uses (gateway code {}). Upgrade Dimnjak."
_LASTING_CLOSES = {
    4004: REJECTED,
    4012: _OUTDATED.format("the API version", 4012),
    4013: _OUTDATED.format("the intents", 4013),
    4014: "Discord refused an intent as privileged (gateway code 4014). Upgrade Dimnjak, or allow that intent on the "
    "Bot page of the developer portal.",
}
_SHARD_CLOSES = (4010, 4011)
# OpenSSL's reasons for refusing a certificate.
_OUT_OF_DATE, _FOR_ANOTHER_HOST = (9, 10), (62, 64)


class Unreachable(Exception):
    """Discord did not let the bot in, for a reason that may pass."""


def diagnose(error: BaseException) -> BadSetting | Unreachable:
    """An error's own text is left out, since it can hold a token or a proxy's password."""
    match error:
        case discord.GatewayNotFound() if error.__cause__:
            return diagnose(error.__cause__)
        case discord.LoginFailure():
            return BadSetting(REJECTED)
        case discord.PrivilegedIntentsRequired():
            return BadSetting(_LASTING_CLOSES[4014])
        case discord.ConnectionClosed(code=code) if code in _LASTING_CLOSES:
            return BadSetting(_LASTING_CLOSES[code])
        case discord.ConnectionClosed(code=code) if code in _SHARD_CLOSES:
            return Unreachable(f"Discord wants another number of shards (gateway code {code}). Start the bot again.")
        case aiohttp.ClientHttpProxyError(status=status) if status != HTTPStatus.PROXY_AUTHENTICATION_REQUIRED:
            kind = Unreachable if status >= HTTPStatus.INTERNAL_SERVER_ERROR else BadSetting
            return kind(f"The proxy in HTTPS_PROXY did not connect to Discord (HTTP {status}). Check what it allows.")
        case discord.HTTPException(status=status) | aiohttp.ClientResponseError(status=status):
            return _refusal(status)
        case aiohttp.ClientConnectorCertificateError():
            return _bad_certificate(getattr(error.certificate_error, "verify_code", 0))
        case aiohttp.ClientProxyConnectionError():
            return Unreachable(f"Cannot reach the proxy at {error.host}:{error.port}. Check HTTPS_PROXY.")
        case aiohttp.ClientConnectorDNSError():
            return Unreachable(f"Cannot look up the name {error.host}. Check the network, its DNS and any proxy.")
        case aiohttp.ClientSSLError():
            return Unreachable(f"No secure connection to {error.host} could be made. Check any proxy or firewall.")
        case aiohttp.ClientConnectorError(errno=int(number)):
            return Unreachable(f"Cannot connect to {error.host}: {os.strerror(number)}. Check the network.")
        case TimeoutError():
            return Unreachable("Discord did not answer in time. Check the network, and any proxy or firewall.")
    return Unreachable(f"Cannot reach Discord ({type(error).__name__}). Check the network and try again.")


def _refusal(status: int) -> BadSetting | Unreachable:
    if status == HTTPStatus.UNAUTHORIZED:
        return BadSetting(REJECTED)
    if status == HTTPStatus.PROXY_AUTHENTICATION_REQUIRED:
        return BadSetting("The proxy refused the login. Set HTTPS_PROXY to http://user:password@host:port.")
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        return Unreachable("Discord has banned this IP address for too many requests. Try again in an hour.")
    if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        return Unreachable(f"Discord is having trouble (HTTP {status}). See https://discordstatus.com and try later.")
    return Unreachable(f"Discord, or a proxy or firewall on the way, refused this machine's request (HTTP {status}).")


def _bad_certificate(reason: int) -> BadSetting | Unreachable:
    if reason in _OUT_OF_DATE:
        return Unreachable("Discord's certificate is not valid at this machine's date. Set the system clock.")
    if reason in _FOR_ANOTHER_HOST:
        return Unreachable("Another server answered in Discord's place. The network may want a login, or block it.")
    return BadSetting(
        "This machine does not trust Discord's certificate. Install the root certificates: the package "
        "ca-certificates on Linux, or Install Certificates.command in Python's folder on macOS. Behind a proxy or "
        "antivirus that inspects traffic, set SSL_CERT_FILE to its certificate."
    )
