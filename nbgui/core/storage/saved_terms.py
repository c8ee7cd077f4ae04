"""The terms that a model file may hold."""

from typing import TypeAlias

from nbgui.core.model.terms.aode import AODE
from nbgui.core.model.terms.bernoulli import Bernoulli
from nbgui.core.model.terms.categorical import Categorical
from nbgui.core.model.terms.complement import Complement
from nbgui.core.model.terms.conditional import Conditional
from nbgui.core.model.terms.gaussian import Gaussian
from nbgui.core.model.terms.inferred import InferredWords
from nbgui.core.model.terms.joint import Joint
from nbgui.core.model.terms.kernel import KernelDensity
from nbgui.core.model.terms.multinomial import Multinomial
from nbgui.core.model.terms.ngrams import NgramComplement, NgramMultinomial, NgramRidge
from nbgui.core.model.terms.points import Points
from nbgui.core.model.terms.whole_text import WholeText

_Textbook: TypeAlias = Categorical | Gaussian | KernelDensity | Multinomial | Complement | Bernoulli
_OfTexts: TypeAlias = WholeText | NgramComplement | NgramMultinomial | NgramRidge | InferredWords
SavedTerm: TypeAlias = _Textbook | Conditional | AODE | Points | Joint | _OfTexts
