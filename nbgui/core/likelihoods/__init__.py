"""The likelihood families, one a module."""

from typing import TypeAlias

from nbgui.core.likelihoods.aode import Averaged
from nbgui.core.likelihoods.bernoulli import Bernoulli
from nbgui.core.likelihoods.categorical import Categorical
from nbgui.core.likelihoods.complement import Complement
from nbgui.core.likelihoods.conditional import Conditional
from nbgui.core.likelihoods.gaussian import Gaussian
from nbgui.core.likelihoods.joint import Joint
from nbgui.core.likelihoods.kernel import Kernel
from nbgui.core.likelihoods.multinomial import Multinomial
from nbgui.core.likelihoods.phrases import LearnedWords, Phrases

_Textbook: TypeAlias = Categorical | Gaussian | Kernel | Multinomial | Complement | Bernoulli
SavedTerm: TypeAlias = _Textbook | Conditional | Averaged | Joint | Phrases | LearnedWords
"""The terms that a model file may hold. Their class and field names are part of its format."""
