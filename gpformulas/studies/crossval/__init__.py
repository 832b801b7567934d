"""Cross-validation: how well do models predict records that they have not seen?"""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from gpformulas.inputs import Column
from gpformulas.inputs.common import ValueOptions
from gpformulas.options import Destination, Gathered, Input, Option
from gpformulas.pipeline.report import Report
from gpformulas.pipeline.study import study
from gpformulas.studies.crossval.scheme import Scheme
from gpformulas.studies.gblup_options import GblupOptions

if TYPE_CHECKING:
    from gpformulas.studies.crossval import external, reading

OtherPredictions = Annotated[
    "external.Predictions",
    Option("Another program's predictions, to score"),
    Input("gpformulas.studies.crossval.external:read_predictions", ValueOptions),
]


@dataclass(frozen=True, kw_only=True)
class _Options(GblupOptions):
    predictions: tuple[OtherPredictions, ...] = ()
    family: Annotated[
        Column | None, Option("Add r within families, and the family mean as a baseline")
    ] = None
    scheme: Scheme
    markers: Annotated[
        tuple[int, ...], Option("Also test random panels of so many", ge=1, placeholder="N,N")
    ] = ()


@study
def crossval(
    job: Annotated[
        "reading.ValidationJob", Gathered(_Options, "gpformulas.studies.crossval.reading:read")
    ],
    curve: Annotated[
        bool, Option("Add a learning curve. A workbook always has one", for_workbooks=True)
    ] = False,
    sizes: Annotated[
        tuple[int, ...], Option("Extend the curve to these sizes", ge=20, le=1e9, placeholder="N,N")
    ] = (),
    save_predictions: Annotated[
        Path | None, Option("Write every held-out prediction to a .csv"), Destination("Predictions")
    ] = None,
) -> Report:
    """How well do the models predict records that they have not seen?

    Each test set is predicted from the other records, and every model gets the same splits.
    """
    from gpformulas.studies.crossval.computing import cross_validate

    return cross_validate(job, curve=curve, sizes=sorted(set(sizes)))
