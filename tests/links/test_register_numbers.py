import msgspec
from stdnum.br import cnpj

from tagger.evidence.observer import observe
from tagger.links.containment import Sketch, containment
from tagger.links.sketch import sketch_accumulator
from tests.evidence.made_tables import narrowest_tags, table

NUMBERS = [(stem := f"{number * 2654435 % 10**8:08}0001") + cnpj.calc_check_digits(stem) for number in range(1, 41)]


def sketch(made):
    accumulator = sketch_accumulator(observe([made])[0][0], made.sample[0])
    accumulator.add(made.sample[0])
    return msgspec.msgpack.decode(accumulator.result(), type=Sketch)


def test_a_register_number_is_the_same_with_and_without_its_punctuation():
    register = table({"CNPJ": list(map(cnpj.format, NUMBERS))})
    payments = table({"Documento do credor": [number.lstrip("0") for number in NUMBERS[:20]] * 2})
    assert narrowest_tags(register) == narrowest_tags(payments) == ["register-number"]
    assert containment(sketch(payments), sketch(register)) == 1
