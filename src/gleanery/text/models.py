"""Getting an embedding model: from a folder or the Hugging Face hub, converted once for fast use."""

import zlib
from functools import partial
from pathlib import Path

from gleanery import settings, store, watchdog
from gleanery.errors import ModelError
from gleanery.progress import log

FORMAT = 1
# Best first. A later one serves where a hub mirror or an offline cache lacks the earlier.
ENGLISH = ("sentence-transformers/all-mpnet-base-v2", "sentence-transformers/all-MiniLM-L6-v2")
MULTILINGUAL = ("sentence-transformers/LaBSE", "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")
NO_MODEL = "answered without an embedding model, which is less accurate"
FILES = ["config.json", "tokenizer.json", "model.safetensors"]


def default_models(lang: str) -> tuple[str, ...]:
    return ENGLISH if lang == "en" else MULTILINGUAL


def choose(wanted: str | None, lang: str) -> tuple[tuple[str, Path] | None, list[str]]:
    """What `prepare` gives for the wanted model or else the default, and the warnings for answers without one."""
    if wanted and wanted.lower() != "none":
        return prepare((wanted,)), []
    cause = "none was asked for"
    if not wanted:
        try:
            return prepare(default_models(lang)), []
        except ModelError as error:
            cause = str(error)
    log.warning(f"{NO_MODEL.capitalize()}: {cause}")
    return None, [f"{NO_MODEL}: {cause}"]


def prepare(names: tuple[str, ...]) -> tuple[str, Path]:
    """The name and the converted folder of the first of these models that can be had."""
    folders = {name: _converted_folder(name) for name in names}
    failures: list[ModelError] = []
    for name in sorted(names, key=lambda name: not folders[name].is_dir()):
        try:
            folder = store.build_once(folders[name], partial(_convert, name))
        except ModelError as error:
            failures.append(error)
            continue
        if failures:
            log.warning(f"Using {name} from now on, because {failures[0]}")
        return name, folder
    raise failures[0]


def prepare_changed(name: str, changes: Path) -> Path:
    """The converted folder of a model with fine-tuned arrays merged into it."""
    variants = _converted_folder(name).with_suffix(".changed")
    folder = variants / store.digest(zlib.crc32(changes.read_bytes()))
    if not folder.is_dir():
        store.remove_siblings(store.build_once(folder, partial(_convert, name, changes=changes)))
    return folder


def _converted_folder(name: str) -> Path:
    weights = Path(name).expanduser() / FILES[-1]
    version = (weights.resolve(), weights.stat().st_mtime_ns) if weights.is_file() else name
    return settings.home() / "models" / store.digest(FORMAT, version)


def _convert(name: str, target: Path, changes: Path | None = None) -> None:
    source = Path(name).expanduser()
    if not source.is_dir():
        source = _download(name)
    if missing := [file for file in FILES if not (source / file).is_file()]:
        raise ModelError(f"the model {name} lacks {', '.join(missing)}")
    from gleanery.text.conversion import convert

    convert(name, source, target, changes)


def _download(name: str) -> Path:
    import huggingface_hub as hub

    try:
        cached = [hub.try_to_load_from_cache(name, file) for file in FILES]
        if all(isinstance(path, str) for path in cached):
            return Path(str(cached[0])).parent
        size = hub.get_hf_file_metadata(hub.hf_hub_url(name, FILES[-1]), timeout=10).size or 0
        log.warning(f"Downloading the model {name} once: {size / 1e6:,.0f} MB")
        with watchdog.paused():
            downloaded = [hub.hf_hub_download(name, file) for file in FILES]
        return Path(downloaded[0]).parent
    except Exception as error:  # the hub client raises its own errors and those of its HTTP library
        cause = (str(error).strip() or type(error).__name__).splitlines()[0]
        if hub.is_offline_mode():
            cause = "it is not in the cache, and HF_HUB_OFFLINE is set"
        raise ModelError(f"the model {name} is no folder and cannot be downloaded: {cause}") from None
