import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from gleanery.arrays import Linked, relation
from gleanery.network import Network, choice_gradient, load_networks, save_networks


def test_learns_a_rule_that_is_not_linear(tmp_path):
    table = np.random.default_rng(1).normal(size=(3000, 5, 2)).astype(np.float32)
    best = np.abs(table[..., 0]).argmin(axis=1)
    truth = best[:, None] == np.arange(5)
    network = Network.untrained(table, 32).trained(table, truth, choice_gradient, epochs=10, rate=0.03, anchor=0)
    save_networks({"a rule": network}, tmp_path / "n.npz")
    assert (load_networks(tmp_path / "n.npz")["a rule"].score(table).argmax(axis=1) == best).mean() > 0.85


@given(st.lists(st.lists(st.integers(0, 4), unique=True), min_size=5, max_size=5), st.integers(0, 99))
def test_linked_agrees_with_plain_loops(links, seed):
    random = np.random.default_rng(seed)
    table, scores = random.integers(0, 5, (3, 4)), random.normal(size=(3, 5))
    linked = Linked(relation(links, 5), table)
    for (row, column), concept in np.ndenumerate(table):
        values = {other: scores[row, other] for other in links[concept]}
        assert linked.max(scores)[row, column] == max(values.values(), default=0)
        assert np.isclose(linked.sum(scores)[row, column], sum(values.values()), atol=1e-5)
        assert linked.argmax(scores)[row, column] == max(values, key=values.get, default=-1)
