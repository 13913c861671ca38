from functools import partial, wraps

from whichway.indices import INDICES, te_ksg
from whichway.indices.abilities import Abilities, abilities, declare
from whichway.plugins.wrappers import IndexPlugin


def test_only_the_cross_mapped_indices_cannot_decide_a_direction():
    undecided = {name for name, index in INDICES.items() if not abilities(index).directional}
    assert undecided == {"ccm", "si1", "si2"}


def test_a_partial_and_a_plugin_keep_the_abilities_of_their_index():
    own = abilities(te_ksg)
    assert own.delays and own.conditions
    assert abilities(partial(te_ksg, k=8)) == own == abilities(IndexPlugin("mine", te_ksg))
    assert abilities(IndexPlugin("mine", te_ksg, {"delay": 2})) == own._replace(delays=False)


def test_a_plain_function_is_known_by_its_signature():
    def mine(x, y, delay=1):
        return 0, 0

    assert abilities(mine) == Abilities("mine", "mine", delays=True)
    declared = abilities(declare("Mine", "my index", directional=False)(mine))
    assert (declared.label, declared.directional, declared.built_in) == ("Mine", False, "")


def test_a_wrapper_does_not_pass_for_a_built_in_index():
    assert not abilities(wraps(te_ksg)(lambda x, y: (0, 0))).built_in
