"""The model file of a model of tags: a zip that holds an ordinary model file for each tag."""

import zipfile
import zlib
from io import BytesIO
from pathlib import Path

import msgspec

from nbgui.core.contract.messages import Refusal
from nbgui.core.data.limits import MAX_TAGS
from nbgui.core.data.tag_lists import tag_classes
from nbgui.core.model.classifier import Classifier
from nbgui.core.model.tag_model import TagModel
from nbgui.core.runtime.files import replacing
from nbgui.core.runtime.progress import Progress
from nbgui.core.storage.model_file import FORMAT, MAX_UNPACKED_BYTES, VERSION, decode_model, encode_model

_MEMBER = "tags/{}.nbmodel"


def save_any_model(model: Classifier | TagModel, path: Path) -> None:
    content = encode_any_model(model)
    with replacing(path) as stream:
        stream.write(content)


def load_any_model(path: Path, progress: Progress | None = None) -> Classifier | TagModel:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise Refusal("cannot_open_model", file=str(path), reason=error) from error
    return decode_any_model(content, path.name, progress or Progress())


def encode_any_model(model: Classifier | TagModel) -> bytes:
    if isinstance(model, Classifier):
        return encode_model(model)
    content = BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        # With this header, a release that knows no tags says that the file is newer, not that it is damaged.
        archive.writestr("model.json", msgspec.json.encode({"format": FORMAT, "version": VERSION}))
        for place, classifier in enumerate(model.classifiers):
            archive.writestr(_MEMBER.format(place), encode_model(classifier))
    return content.getvalue()


def decode_any_model(content: bytes, name: str, progress: Progress) -> Classifier | TagModel:
    """Read a model file of either kind. Raises a `Refusal` that names the file if it is damaged or too new."""
    try:
        members = _tag_members(content, name)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, LookupError, ValueError) as error:
        raise Refusal("damaged_model", file=name) from error
    if not members:
        return decode_model(content, name, progress)
    model = TagModel(tuple(decode_model(member, name, subprogress) for member, subprogress in progress.shared(members)))
    is_yes_or_no = all(
        one.classes == tag_classes(tag) for tag, one in zip(model.classes, model.classifiers, strict=True)
    )
    if not is_yes_or_no or len(set(model.classes)) < len(members):
        raise Refusal("damaged_model", file=name)
    return model


def _tag_members(content: bytes, name: str) -> list[bytes]:
    """The model file of each tag; none if this is an ordinary model file."""
    with zipfile.ZipFile(BytesIO(content)) as archive:
        count = sum(member.startswith("tags/") for member in archive.namelist())
        if count > MAX_TAGS:
            raise ValueError("too many tags")
        _refuse_large([archive], name)
        members = [archive.read(_MEMBER.format(place)) for place in range(count)]
    _refuse_large([zipfile.ZipFile(BytesIO(member)) for member in members], name)
    return members


def _refuse_large(archives: list[zipfile.ZipFile], name: str) -> None:
    if sum(member.file_size for archive in archives for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise Refusal("model_too_large", file=name, gigabytes=MAX_UNPACKED_BYTES >> 30)
