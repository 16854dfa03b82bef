"""The distribution that stands for each kind of node."""

from tagger.bayes.network.distributions.bag import Bag
from tagger.bayes.network.distributions.base import Distribution
from tagger.bayes.network.distributions.categorical import Categorical
from tagger.bayes.network.distributions.continuous import Discretised, Gaussian, Mte
from tagger.bayes.network.structure import Kind

KINDS: dict[Kind, type[Distribution]] = {
    "categorical": Categorical,
    "discretised": Discretised,
    "gaussian": Gaussian,
    "mte": Mte,
    "bag": Bag,
}
