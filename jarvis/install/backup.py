"""All that is the owner's, as one private archive. Its top folders are named as under `JARVIS_HOME`."""

import filecmp
import gzip
import io
import json
import os
import shutil
import tarfile
import tempfile
import time
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path, PurePosixPath

from jarvis.core import files
from jarvis.core.errors import JarvisError
from jarvis.core.home import Home

VERSION = 1
MARK = "jarvis-backup.json"
OF_THE_STATE = ("muted", "missed.json", "errands.json", "marks.json", "parked.json", "listening.json", "web-token")
"""The rest of that folder is made again, or is about this machine alone."""
_PASSING = (".*.lock", ".*.added", ".draft-*", "__pycache__")


@dataclass
class Saved:
    count: int = 0
    left_out: list[str] = field(default_factory=list)


@dataclass
class Restored:
    count: int = 0
    kept: int = 0
    """Files that it replaced, which are now in `kept_in`."""
    kept_in: Path = Path()


def save(home: Home, archive: Path) -> Saved:
    archive, saved = archive.resolve(), Saved()
    if archive.exists() and not archive.is_file():
        raise JarvisError(f"{archive} is not a plain file: name one, such as jarvis-backup.tar.gz.")
    found = [each for name, root in _roots(home).items() for each in _walk(root, PurePosixPath(name), (), saved)]
    if any(path.resolve() == archive for _, path in found) and not tarfile.is_tarfile(archive):
        raise JarvisError(f"{archive} is one of the files to back up: choose another name.")
    draft = files.draft(archive, b"")
    try:
        with draft.open("wb") as output:
            with tarfile.open("", fileobj=output, mode="w:gz", dereference=True, compresslevel=6) as tar:
                mark = tarfile.TarInfo(MARK)
                mark.size = len(content := json.dumps({"version": VERSION}).encode())
                tar.addfile(mark, io.BytesIO(content))
                for name, path in found:
                    if path.resolve() != archive:
                        _add(tar, name, path, saved)
            output.flush()
            os.fsync(output.fileno())
        draft.replace(archive)
    finally:
        draft.unlink(missing_ok=True)
    return saved


def _roots(home: Home) -> dict[str, Path]:
    state = {f"state/{name}": home.state / name for name in OF_THE_STATE}
    return {"config": home.config, "memory": home.memory, "box": home.box} | state


def _walk(path: Path, name: PurePosixPath, above: tuple[Path, ...], saved: Saved) -> Iterator[tuple[str, Path]]:
    """Each file under its name in the archive, with links followed."""
    try:
        if path.is_file():
            yield str(name), path
        elif path.is_dir():
            if any(folder.is_relative_to(path.resolve()) for folder in above):
                saved.left_out.append(f"{path} links to a folder that holds it")
                return
            for child in sorted(path.iterdir()):
                if not any(fnmatch(child.name, pattern) for pattern in _PASSING):
                    yield from _walk(child, name / child.name, (*above, path.resolve()), saved)
        elif path.is_symlink():
            saved.left_out.append(f"{path} links to {path.readlink()}, which is missing")
    except PermissionError:
        saved.left_out.append(f"{path} may not be read")


def _add(tar: tarfile.TarFile, name: str, path: Path, saved: Saved) -> None:
    try:
        file = path.open("rb")
    except FileNotFoundError:  # He has moved it since, as he does with what is in the box.
        saved.left_out.append(f"{path} was moved meanwhile")
    except PermissionError:
        saved.left_out.append(f"{path} may not be read")
    else:
        with file:
            entry = tar.gettarinfo(arcname=name, fileobj=file)
            entry.mode, entry.uname, entry.gname = _private(entry.mode), "", ""
            tar.addfile(entry, file)
        saved.count += 1


def restore(home: Home, archive: Path) -> Restored:
    """The whole archive is read before anything changes. What it lacks stays as it is."""
    restored = Restored(kept_in=home.state / f"before-restore-{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}")
    with tempfile.TemporaryDirectory(dir=files.make_folder(home.state), prefix=".restoring-") as folder:
        unpacked = _unpack(home, archive, Path(folder))
        for name, (new, target) in unpacked.items():
            restored.count += 1
            if target.is_file() and filecmp.cmp(new, target, shallow=False):
                continue
            if os.path.lexists(target):
                kept = files.make_folder((restored.kept_in / name).parent) / target.name
                shutil.copy2(target, kept) if target.is_file() else shutil.move(target, kept)
                restored.kept += 1
            target = target.resolve()  # A link keeps pointing at it.
            shutil.move(new, draft := files.draft(target, b""))
            draft.replace(target)
    os.sync()
    return restored


def _unpack(home: Home, archive: Path, folder: Path) -> dict[str, tuple[Path, Path]]:
    """For each name, where it was unpacked and where it belongs."""
    unpacked: dict[str, tuple[Path, Path]] = {}
    try:
        with tarfile.open(archive, "r:gz") as tar:
            _check_mark(tar, archive)
            for number, entry in enumerate(tar):
                if entry.name == MARK:
                    continue
                if not (target := _place_of(home, entry)) or not (content := tar.extractfile(entry)):
                    raise JarvisError(f"{archive} holds {entry.name[:80]!r}, as no backup does: nothing was restored.")
                if entry.size > shutil.disk_usage(folder).free:
                    raise JarvisError(f"The disk has no room for {archive}: free some, and try again.")
                with (new := folder / str(number)).open("wb") as file:
                    shutil.copyfileobj(content, file)
                new.chmod(_private(entry.mode))
                os.utime(new, (entry.mtime, entry.mtime))
                unpacked[entry.name] = new, target
            while tar.fileobj.read(files.MEGABYTE):  # Only at its end does gzip check the sum.
                pass
    except (tarfile.TarError, gzip.BadGzipFile, EOFError, zlib.error, ValueError, OverflowError):
        raise JarvisError(f"{archive} is damaged, or is not from `jarvis backup`: nothing was restored.") from None
    return unpacked


def _check_mark(tar: tarfile.TarFile, archive: Path) -> None:
    first = tar.next()
    if not first or first.name != MARK or not (mark := tar.extractfile(first)):
        raise JarvisError(f"{archive} is not from `jarvis backup`: if you made it with tar, unpack it with tar.")
    if json.loads(mark.read(1000)) != {"version": VERSION}:
        raise JarvisError(f"{archive} was made by a newer Jarvis: upgrade, and try again.")


def _place_of(home: Home, entry: tarfile.TarInfo) -> Path | None:
    top, *rest = PurePosixPath(entry.name).parts or ("",)
    if not entry.isfile() or ".." in rest or not rest:
        return None
    roots = _roots(home)
    return roots[top].joinpath(*rest) if top in roots else roots.get(entry.name)


def _private(mode: int) -> int:
    return 0o700 if mode & 0o100 else 0o600
