"""The bundled samples."""

from dataclasses import dataclass, field

from nbgui.core.contract.choices import Source
from nbgui.core.contract.settings import Settings, Tokenizer, TokenizerOptions
from nbgui.locations import RESOURCES
from nbgui.presentation.language import N_


@dataclass(frozen=True)
class Sample:
    file: str
    icon: str
    title: str
    about: str
    settings: Settings = field(default_factory=Settings)
    is_unlabelled: bool = False

    @property
    def source(self) -> Source:
        return Source(str(RESOURCES / "samples" / self.file))


_UNLABELLED = N_("No labels yet: sort it yourself. Model-written")
# The Welcome page shows them in rows of three: tables, Chinese texts and English texts.
SAMPLES = (
    Sample("two_features.csv", "table", N_("Textbook table"), N_("Li Hang's 15 rows, small enough to check by hand")),
    Sample("tennis.csv", "category", N_("Tennis"), N_("14 days of weather: play or not?")),
    Sample("penguins.csv", "number", N_("Penguins"), N_("344 birds of three species, with measurements")),
    Sample(
        "mail_zh.csv",
        "text",
        N_("Chinese mail"),
        N_("Six mails: advertising or normal?"),
        Settings(tokenizing=TokenizerOptions(Tokenizer.SPACES)),
    ),
    Sample("reviews_zh.csv", "text", N_("Chinese reviews"), N_("Good or bad? Model-written and model-labelled")),
    Sample("feedback_zh.csv", "label", N_("Chinese feedback"), _UNLABELLED, is_unlabelled=True),
    Sample("posts_en.csv", "text", N_("English posts"), N_("Six posts: abusive or normal?")),
    Sample("messages_en.csv", "text", N_("English messages"), N_("Spam or not? Model-written and model-labelled")),
    Sample("feedback_en.csv", "label", N_("English feedback"), _UNLABELLED, is_unlabelled=True),
)
