"""Downloading from the model hub. Nothing else in Jarvis contacts it."""

import errno
import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from hashlib import file_digest
from pathlib import Path

from jarvis.core.errors import JarvisError

SHA256_DIGITS = 64


class NoSuchModel(JarvisError):
    pass


def download(repository: str, names: Sequence[str], folder: Path, optional: Sequence[str] = ()) -> None:
    """Fetches the files into `folder`, with a progress bar. Those that an earlier try finished are kept."""
    from huggingface_hub import hf_hub_download

    for name in (*names, *optional):
        with suppress(*[NoSuchModel] if name in optional else []), _explained(repository, name):
            hf_hub_download(repository, name, local_dir=folder)


def download_large(repository: str, name: str, folder: Path) -> None:
    """Goes on from where an earlier try stopped, which the hub's own download does not."""
    from huggingface_hub import file_download, get_hf_file_metadata, hf_hub_url

    if (folder / name).exists():
        return
    with _explained(repository, name):
        about = get_hf_file_metadata(url := hf_hub_url(repository, name))
        with (part := folder / f"{name}.{about.etag}.part").open("ab") as file:
            file_download.http_get(url, file, resume_size=file.tell(), expected_size=about.size)
    with part.open("rb") as whole:
        is_damaged = len(about.etag or "") == SHA256_DIGITS and file_digest(whole, "sha256").hexdigest() != about.etag
    if is_damaged:
        part.unlink()
        raise JarvisError(f"{name} of {repository} arrived damaged: run `jarvis setup` again.")
    part.replace(folder / name)


@contextmanager
def _explained(repository: str, name: str) -> Iterator[None]:
    from huggingface_hub import errors

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        yield
    except Exception as error:  # The hub's client lets its HTTP library's own errors through.
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EACCES, errno.EROFS):
            raise
        if isinstance(error, errors.HFValidationError) or _status(error) in (401, 403, 404):
            raise NoSuchModel(f"The model hub does not offer {name} of {repository}") from error
        raise JarvisError(
            f"Could not download {name} of {repository}: check the network, then run `jarvis setup` again."
        ) from error


def _status(error: BaseException | None) -> int | None:
    if error is None:
        return None
    return getattr(getattr(error, "response", None), "status_code", None) or _status(error.__cause__)
