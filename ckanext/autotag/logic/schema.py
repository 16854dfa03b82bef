"""What each action takes."""

from ckan.logic.schema import validator_args
from ckan.types import Schema, Validator, ValidatorFactory

from tagger.links.cards import KINDS


@validator_args
def by_id(not_empty: Validator, unicode_safe: Validator) -> Schema:
    return {"id": [not_empty, unicode_safe]}


@validator_args
def dataset_retag(boolean_validator: Validator) -> Schema:
    return {**by_id(), "force": [boolean_validator]}


@validator_args
def verdict_create(
    not_empty: Validator,
    ignore_empty: Validator,
    unicode_safe: Validator,
    natural_number_validator: Validator,
    default: ValidatorFactory,
    one_of: ValidatorFactory,
) -> Schema:
    return {
        **by_id(),
        "verdict": [not_empty, one_of(["accept", "reject"])],
        **{name: [ignore_empty, unicode_safe] for name in ("tag", "resource_id", "column", "other")},
        "table": [default(0), natural_number_validator],
        "kind": [ignore_empty, one_of(list(KINDS))],
    }


@validator_args
def question_show(default: ValidatorFactory, one_of: ValidatorFactory, unicode_safe: Validator) -> Schema:
    return {"kind": [default("column"), one_of(["column", "duplicate"])], "skip": [default(""), unicode_safe]}
