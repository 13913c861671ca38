"""Fetching a file. Whoever asks for one checks its content against a checksum."""

import requests

TIMEOUT_SECONDS = 30.0


def is_url(location: object) -> bool:
    return str(location).startswith(("http://", "https://"))


def download(url: str) -> bytes:
    """Return the whole content, or raise an OSError that says why not."""
    try:
        response = requests.get(url, timeout=TIMEOUT_SECONDS)
        if response.status_code == 404:
            raise FileNotFoundError(f"could not fetch {url}: there is no such file")
        response.raise_for_status()
    except requests.exceptions.ChunkedEncodingError as error:
        raise OSError(f"could not fetch {url}: the connection was cut; try again") from error
    except requests.RequestException as error:
        raise OSError(f"could not fetch {url}: {error}") from error
    return response.content
