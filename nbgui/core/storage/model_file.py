"""The model file: a zip of `model.json` and the `arrays.bin` that it points into. See docs/model-format.md.

A model of tags is a zip that holds such a file for each tag.
"""

import zipfile
import zlib
from io import BytesIO
from pathlib import Path

import msgspec
import numpy as np
import pyarrow as pa
from msgspec import Struct, field

from nbgui.core.contract.messages import Refusal
from nbgui.core.contract.saved import Saved
from nbgui.core.contract.settings import Settings
from nbgui.core.data.dataset import Schema
from nbgui.core.data.limits import MAX_TAGS
from nbgui.core.data.tag_lists import tag_classes
from nbgui.core.features.counts import Crosstab, SufficientStatistics
from nbgui.core.fitting.count import count_examples
from nbgui.core.model.classifier import Classifier, Weighting
from nbgui.core.model.fingerprint import Fingerprint
from nbgui.core.model.joint_tables import as_counted, with_merged_tables
from nbgui.core.model.model import Model
from nbgui.core.model.profile import TrainingProfile
from nbgui.core.model.tuning import Tuning
from nbgui.core.model.validation_summary import ValidationSummary
from nbgui.core.runtime.files import replacing
from nbgui.core.runtime.progress import Progress
from nbgui.core.storage.migrations import MODEL_MIGRATIONS, migrate
from nbgui.core.storage.packed_arrays import ArrayReader, ArrayWriter
from nbgui.core.storage.privacy import blank_example, without_private_details
from nbgui.core.storage.saved_terms import SavedTerm

FORMAT = "nbgui-model"
VERSION = 3
MAX_UNPACKED_BYTES = 4 << 30
_TAG_MEMBER = "tags/{}.nbmodel"


class _Header(Struct):
    format: str
    version: int


class SavedModel(Saved, frozen=True):
    """The content of `model.json`."""

    format: str = field(name="format")
    version: int = field(name="version")
    schema: Schema = field(name="schema")
    settings: Settings = field(name="settings")
    terms: tuple[SavedTerm, ...] = field(name="terms")
    statistics: SufficientStatistics = field(name="tally")
    tuning: Tuning | None = field(name="tuning")
    weighting: Weighting = field(name="weighting")
    record: ValidationSummary | None = field(name="record")
    fingerprint: Fingerprint | None = field(name="fingerprint")
    profile: TrainingProfile | None = field(name="profile")


_PARTS = SavedModel.__struct_fields__[2:]


def save_model(model: Model, path: Path) -> None:
    content = encode_model(model)
    with replacing(path) as stream:
        stream.write(content)


def encode_model(model: Model) -> bytes:
    """Return the content of a model file."""
    if not model.tags:
        return _encode_classifier(model.classifier)
    content = BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        # With this header, a release that knows no tags says that the file is newer, not that it is damaged.
        archive.writestr("model.json", msgspec.json.encode(_Header(FORMAT, VERSION)))
        for place, classifier in enumerate(model.classifiers):
            archive.writestr(_TAG_MEMBER.format(place), _encode_classifier(classifier))
    return content.getvalue()


def _encode_classifier(classifier: Classifier) -> bytes:
    classifier = without_private_details(as_counted(classifier))
    arrays, content = ArrayWriter(), BytesIO()
    saved = SavedModel(FORMAT, VERSION, **{name: getattr(classifier, name) for name in _PARTS})
    manifest = msgspec.json.encode(saved, enc_hook=arrays.pack)
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("model.json", manifest)
        archive.writestr("arrays.bin", arrays.content.getbuffer())
    return content.getvalue()


def load_model(path: Path, progress: Progress | None = None) -> Model:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise Refusal("cannot_open_model", file=str(path), reason=error) from error
    return decode_model(content, path.name, progress or Progress())


def decode_model(content: bytes, name: str, progress: Progress) -> Model:
    """Read the content of a model file. Raises a `Refusal` that names the file if it is damaged or too new."""
    try:
        return _decode(content, name, progress)
    except Refusal as refusal:
        if "file" in refusal.notice.parameters:
            raise
        raise Refusal("damaged_model", file=name) from refusal
    except _DAMAGE as error:
        raise Refusal("damaged_model", file=name) from error


_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
    *(msgspec.MsgspecError, pa.ArrowException, ValueError, LookupError, TypeError, ArithmeticError, AssertionError),
)


def _decode(content: bytes, name: str, progress: Progress) -> Model:
    _refuse_large([content], name)
    with zipfile.ZipFile(BytesIO(content)) as archive:
        count = sum(member.startswith("tags/") for member in archive.namelist())
        _check(count <= MAX_TAGS)
        members = [archive.read(_TAG_MEMBER.format(place)) for place in range(count)]
    if not members:
        return Model((_decode_classifier(content, name, progress),))
    _refuse_large(members, name)
    model = Model.of(*(_decode_classifier(member, name, part) for member, part in progress.shared(members)))
    _check(len(set(model.tags)) == len(members))
    _check(all(one.classes == tag_classes(tag) for tag, one in zip(model.tags, model.classifiers, strict=True)))
    return model


def _refuse_large(archives: list[bytes], name: str) -> None:
    members = (member for content in archives for member in zipfile.ZipFile(BytesIO(content)).infolist())
    if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
        raise Refusal("model_too_large", file=name, gigabytes=MAX_UNPACKED_BYTES >> 30)


def _decode_classifier(content: bytes, name: str, progress: Progress) -> Classifier:
    with zipfile.ZipFile(BytesIO(content)) as archive:
        manifest = archive.read("model.json")
        header = msgspec.json.decode(manifest, type=_Header)
        _check(header.format == FORMAT and header.version >= 1)
        if header.version > VERSION:
            raise Refusal("newer_model", file=name, version=header.version, supported=VERSION)
        arrays = archive.read("arrays.bin")
    if header.version < VERSION:
        manifest = msgspec.json.encode(migrate(msgspec.json.decode(manifest), MODEL_MIGRATIONS, VERSION))
    saved = msgspec.json.decode(manifest, type=SavedModel, dec_hook=ArrayReader(arrays).unpack)
    classifier = Classifier(**{name: getattr(saved, name) for name in _PARTS})
    with np.errstate(over="raise", invalid="raise", divide="raise"):
        _validate(classifier, progress.part(0, 0.5))
        classifier = with_merged_tables(classifier)
        _check(np.isfinite(classifier.probabilities(blank_example(classifier), progress.part(0.5, 1))).all())
    return classifier


def _validate(classifier: Classifier, progress: Progress) -> None:
    """The parts must fit together, and each term's counts must have the form that counting gives."""
    statistics, terms, tuning = classifier.statistics, classifier.terms, classifier.tuning
    classes, names = len(statistics.classes), [column.name for column in classifier.schema.columns]
    _check(classes >= 2 and len(set(classifier.classes)) == classes and len(set(names)) == len(names))
    _check(
        statistics.class_weights.shape == (classes,) and (statistics.class_weights > 0).all() and statistics.rows > 0
    )
    _check(len(terms) == len(statistics.terms) > 0 and classifier.schema.target in names)
    _check(classifier.weighting.scale > 0)
    _check(tuning is None or tuning.is_sound(len(terms), classes))
    _check({column for term in terms for column in term.columns} <= set(names))
    counted = count_examples(terms, blank_example(classifier), progress)
    for counts, expected_counts in zip(statistics.terms, counted.terms, strict=True):
        for part, expected in zip(counts, expected_counts, strict=True):
            _check(type(part) is type(expected) and part.is_sound(classes))
            if isinstance(part, Crosstab) and isinstance(expected, Crosstab):
                axes = zip(part.axes, expected.axes, strict=True)
                _check(all(len(fixed) == 0 or axis.equals(fixed) for axis, fixed in axes))


def _check(holds: object) -> None:
    if not holds:
        raise ValueError("not a sound model")
