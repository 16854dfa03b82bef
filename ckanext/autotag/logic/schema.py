"""What each action takes."""

from ckan.plugins import toolkit as tk
from ckan.types import Schema, Validator, ValidatorFactory

from tagger.links.cards import KINDS

QUESTIONS = ("column", "subject", "duplicate")
PAGE = 50
_MOST_ROWS, _FURTHEST = 1000, 10**9


@tk.validator_args
def by_id(not_empty: Validator, unicode_safe: Validator) -> Schema:
    return {"id": [not_empty, unicode_safe]}


@tk.validator_args
def link_list(boolean_validator: Validator) -> Schema:
    return {**by_id(), "all": [boolean_validator]}


@tk.validator_args
def series_show(ignore_empty: Validator, unicode_safe: Validator) -> Schema:
    return {"id": [ignore_empty, unicode_safe], "dataset": [ignore_empty, unicode_safe]}


@tk.validator_args
def dataset_retag(boolean_validator: Validator) -> Schema:
    return {**by_id(), "force": [boolean_validator]}


@tk.validator_args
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
        "verdict": [not_empty, one_of(["accept", "reject", "publish"])],
        **{name: [ignore_empty, unicode_safe] for name in ("tag", "resource_id", "column", "other")},
        "table": [default(0), natural_number_validator],
        "kind": [ignore_empty, one_of(list(KINDS))],
    }


@tk.validator_args
def page(default: ValidatorFactory, natural_number_validator: Validator) -> Schema:
    return {
        "limit": [default(PAGE), natural_number_validator, lambda number: min(number, _MOST_ROWS)],
        "offset": [default(0), natural_number_validator, lambda number: min(number, _FURTHEST)],
    }


@tk.validator_args
def failure_list(ignore_empty: Validator, unicode_safe: Validator, name_validator: Validator) -> Schema:
    return {**page(), "kind": [ignore_empty, unicode_safe, name_validator]}


@tk.validator_args
def question_show(default: ValidatorFactory, one_of: ValidatorFactory, unicode_safe: Validator) -> Schema:
    return {"kind": [default("column"), one_of(list(QUESTIONS))], "skip": [default(""), unicode_safe]}


@tk.validator_args
def keyword_suggest(
    default: ValidatorFactory, unicode_safe: Validator, ignore_empty: Validator, list_of_strings: Validator
) -> Schema:
    texts = {name: [default(""), unicode_safe] for name in ("id", "title", "notes", "owner_org")}
    return {**texts, "keywords": [ignore_empty, list_of_strings]}
