"""GBLUP with REML, for many training sets at little more than the price of one.

The model is y = Xβ + u + p + other random effects + e. The genetic values u follow a relationship
matrix, p is what an individual's repeated records share beyond u, and e has a variance of 1/weight
times var_e. The other effects are of groups, such as litters, and of genotype by environment.

With one record each and no other effect there is one ratio of variances to find, on a lattice
(`one_ratio`). Otherwise the search is Newton's (`newton`).
"""

from gpformulas.genetics.gblup.estimates import Fit, Variances
from gpformulas.genetics.gblup.model import MOST_CELLS, Gblup
from gpformulas.genetics.gblup.records import Grouping, Records

__all__ = ["MOST_CELLS", "Fit", "Gblup", "Grouping", "Records", "Variances"]
