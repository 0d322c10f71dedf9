import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpus.errors import FaqtotumError
from corpus.faq.patterns import Either, Macro, Sign, as_phrasing, from_script, parse_pattern


def test_a_bare_pattern_has_full_weight():
    pattern = parse_pattern("INC-<number>")
    assert pattern.parts == ("inc-", Sign.NUMBER)
    assert pattern.weight == 1


def test_activation_and_strength_come_first_in_either_order():
    for text in ("a:0.5 p:20 help", "p:20 a:.5 help"):
        pattern = parse_pattern(text)
        assert (pattern.activation, pattern.strength, pattern.parts) == (0.5, 20, ("help",))


def test_brackets_are_a_choice_only_with_a_bar():
    assert parse_pattern("(a|<b>)").parts == (Either((("a",), (Macro("b"),))),)
    assert parse_pattern("f(x)").parts == ("f(x)",)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("  ", "empty"),
        ("a:2 help", "activation"),
        ("p:500 help", "strength"),
        ("(one|two", "without a"),
        (r"E\d+", "<number>"),
        ("E[0-9]{4}", "<number>"),
        ("(" * 5000, "deep"),
        ("x" * 30_000, "longer"),
    ],
    ids=lambda value: value[:10],
)
def test_a_bad_pattern_is_refused_with_its_cause(text, cause):
    with pytest.raises(FaqtotumError, match=cause):
        parse_pattern(text)


def test_a_script_line_covers_the_whole_message():
    assert from_script("Could I *", activation=0.5) == "a:0.5 p:50 ^Could I *"
    assert from_script("* costs $5 (net)", strength=10) == r"a:1 p:10 * costs \$5 \(net\)$"


def test_a_script_line_has_its_macros_filled_in():
    macros = {"lost-0": ["lost", "<puzzled>"], "puzzled": ["puzzled", "at * sea"]}
    filled = from_script("*<lost-0> <other>*", macros=macros)
    assert filled == "a:1 p:50 *(lost|(puzzled|at * sea)) <other>*"
    assert as_phrasing(filled) == "lost other"


@pytest.mark.parametrize(
    "macros",
    [{"m0": ["<m1>"], "m1": ["<m0>"]}, {f"m{n}": [f"<m{n + 1}>" * 10] for n in range(12)}],
)
def test_endless_or_exploding_macros_are_refused(macros):
    with pytest.raises(FaqtotumError, match="macro"):
        from_script("<m0>", macros=macros)


@given(st.text("ab *()|^$\\<>[]0-9", max_size=15))
def test_any_script_line_becomes_a_pattern(line):
    assert parse_pattern(from_script(line)).parts
