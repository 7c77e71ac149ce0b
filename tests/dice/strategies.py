"""Generated notation. It follows the grammar, though some of it is refused for its meaning."""

from hypothesis import assume
from hypothesis import strategies as st

from rollbook.dice import NotationError, parse

small = st.integers(0, 3).map(str)
comparisons = st.sampled_from(["=", "<", "<=", ">", ">="])


def joined(*parts):
    return st.tuples(*(st.just(p) if isinstance(p, str) else p for p in parts)).map("".join)


def maybe(strategy):
    return st.just("") | strategy


conditions = joined(comparisons, st.integers(1, 3).map(str))
keeps = joined(st.sampled_from(["kh", "kl", "dh", "dl", "k"]), maybe(st.integers(1, 2).map(str)))
counts = maybe(joined(conditions, maybe(joined("f", conditions))))
labels = st.sampled_from(["", "", "", "[fire]", "[a #b]"])


def dice(amounts, sides, *, endless):
    triggers = ["ro", "!o", *(["rr", "!", "!!", "!p"] if endless else [])]
    modifiers = st.one_of(
        keeps,
        joined(st.sampled_from(triggers), maybe(conditions)),
        joined(st.sampled_from(["min", "max"]), st.integers(0, 4).map(str)),
    )
    return joined(amounts, "d", sides, counts, st.lists(modifiers, max_size=3).map("".join), labels)


def terms(*, endless):
    amounts = st.sampled_from(["2", "3", "", "2", "0", "(1d2)", "(1d3-1)"])
    return dice(amounts, st.sampled_from(["3", "4", "2", "F", "(1d2+1)"]), endless=endless)


def expressions(*, endless):
    def larger(inner):
        bracket = joined("(", inner, ")", labels)
        several = st.lists(inner, min_size=2, max_size=3).map(",".join)
        return st.one_of(
            joined(bracket, st.sampled_from("+-*"), bracket),
            joined(inner, st.sampled_from("+-"), inner),
            joined(bracket, "/", st.sampled_from(["2", "1.5", "1d2", "(2*1d2-3)"])),
            joined("-", bracket),
            joined(bracket, comparisons, inner),
            joined(st.sampled_from(["floor", "ceil", "round", "abs"]), "(", inner, ")"),
            joined(st.sampled_from(["min", "max"]), "(", several, ")"),
            joined("{", several, "}", st.lists(keeps, max_size=2).map("".join), counts),
        )

    plain = st.sampled_from(["1d4", "2d3", "1dF", "2", "0.5", "1d3/2"])
    return st.recursive(terms(endless=endless) | plain, larger, max_leaves=4)


def accepted(text):
    try:
        return parse(text)
    except NotationError:
        assume(False)


PIECES = [
    *"dddkrefx%F!(){}[],+-*/<>=#.0126≥−６²  \n\u200b\x1b\ud800",
    *("kh", "kl", "dh", "dl", "ro", "rr", "!!", "!p", "!o", "min", "max", "floor", "abs", "cs"),
    *("adv", "drop", "lowest", "20", "1000", "1d6", "2d20", "4dF", "/r"),
]
jumbles = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
