"""A MediaWiki on this machine, from Debian's packages mediawiki, php-cli and php-sqlite3."""

import os
import secrets
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

HOME = Path(os.environ.get("MEDIAWIKI", "/usr/share/mediawiki"))
IS_INSTALLED = bool(shutil.which("php")) and (HOME / "maintenance").is_dir()
_SETTINGS = """
$wgServer = WebRequest::detectServer();
$wgJobRunRate = 0;
$wgPingback = false;
$wgCacheDirectory = __DIR__ . '/cache';
"""


def install(folder: Path, articles: Mapping[str, str]) -> None:
    """`articles` has the text of each title."""
    (folder / "articles").mkdir(parents=True)
    files = {folder / "articles" / f"{title}.txt": text for title, text in articles.items()}
    for file, text in files.items():
        file.write_text(text, "utf-8")
    options = [
        "--dbtype=sqlite",
        f"--dbpath={folder}",
        f"--confpath={folder}",
        "--scriptpath=",
        "--skins=Vector",
    ]
    _maintain(folder, "install", *options, f"--pass={secrets.token_hex(16)}", "Wiki", "Admin")
    with (folder / "LocalSettings.php").open("a") as settings:
        settings.write(_SETTINGS)
    _maintain(folder, "importTextFiles", *files)
    _maintain(folder, "rebuildtextindex")


@contextmanager
def serving(folder: Path, port: int = 0) -> Iterator[str]:
    """Gives the address of its API."""
    with socket.create_server(("127.0.0.1", port)) as free:
        port = free.getsockname()[1]
    command = ["php", "-d", "opcache.enable_cli=1", "-S", f"127.0.0.1:{port}", "-t", str(HOME)]
    with subprocess.Popen(command, env=_environment(folder), stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None and not _answers(port):
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}/api.php"
        finally:
            server.terminate()


def _answers(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _environment(folder: Path) -> dict[str, str]:
    return os.environ | {"MW_CONFIG_FILE": str(folder / "LocalSettings.php"), "LC_ALL": "C.UTF-8"}


def _maintain(folder: Path, script: str, *arguments: object) -> None:
    command = ["php", str(HOME / "maintenance" / f"{script}.php"), *map(str, arguments)]
    done = subprocess.run(command, env=_environment(folder), capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{script}.php failed: {done.stdout[-2000:]}{done.stderr[-2000:]}")
