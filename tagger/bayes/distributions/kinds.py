"""The distribution that stands for each kind of node."""

from tagger.bayes.distributions.bag import Bag
from tagger.bayes.distributions.base import Distribution
from tagger.bayes.distributions.categorical import Categorical
from tagger.bayes.distributions.continuous import Discretised, Gaussian, Mte
from tagger.bayes.network import Kind

KINDS: dict[Kind, type[Distribution]] = {
    "categorical": Categorical,
    "discretised": Discretised,
    "gaussian": Gaussian,
    "mte": Mte,
    "bag": Bag,
}
