import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.papers.paraphrases import crf_features, crf_record
from benchmarks.slots import gazetteer_of
from bot.context.slots import crf
from bot.context.slots.crf import Gazetteer, TaggedSentence
from bot.knowledge.matchers import build_matcher
from bot.matching.types import MatcherOptions
from bot.papers.nlu import phrases
from bot.papers.nlu.classifier import IntentClassifier, IntentExample
from bot.papers.nlu.features import svm_features
from bot.papers.nlu.paraphraser import Paraphrase, Paraphraser
from corpus.faq.entries import Entry, Faq, Vocabulary
from training import phrase_table

needs_wordnet = pytest.mark.usefixtures("wordnet")

GROUPS = [
    [f"i would like to {wish} today", f"i want to {wish} today"]
    for wish in ("swim in it", "pay for it", "go by bus")
]


def test_the_table_keeps_swaps_that_several_groups_share(tmp_path):
    table = phrase_table.learn([*GROUPS, ["say it in french", "say it in italian"]])
    assert table == {("would", "like"): {("want",): 0.75}, ("want",): {("would", "like"): 0.75}}
    phrase_table.save(table, tmp_path / "table.json")
    assert phrases.load(tmp_path / "table.json") == table


@needs_wordnet
def test_paraphrases_come_from_the_table_and_from_wordnet_with_their_alignment():
    paraphraser = Paraphraser(table=phrase_table.learn(GROUPS))
    found = {p.words: p for p in paraphraser.paraphrases(["i", "would", "like", "a", "car"], 20)}
    assert found["i", "want", "a", "car"].origins == (0, 1, 3, 4)
    assert ("i", "would", "like", "a", "automobile") in found


@needs_wordnet
def test_the_language_model_prefers_what_the_domain_says():
    table = {("qx",): {("qy",): 0.5, ("qz",): 0.5}}
    for word in ("qy", "qz"):
        assert Paraphraser([[word]], table).paraphrases(["qx"])[0].words == (word,)


@needs_wordnet
@given(st.lists(st.sampled_from(["how", "do", "i", "not", "change", "my", "card"]), max_size=7))
def test_the_n_best_are_distinct_ordered_aligned_and_keep_negation(words):
    found = Paraphraser().paraphrases(words, 4)
    assert len({tuple(words), *(p.words for p in found)}) == len(found) + 1 <= 5
    assert [p.score for p in found] == sorted((p.score for p in found), reverse=True)
    for paraphrase in found:
        assert len(paraphrase.origins) == len(paraphrase.words)
        assert list(paraphrase.origins) == sorted(paraphrase.origins)
        assert set(paraphrase.origins) <= set(range(len(words)))
        assert "not" in words or "not" not in paraphrase.words


SHOW = TaggedSentence(["please", "show", "cartoons"], ["O", "O", "B-genre"])
PLAY = Paraphrase(("play", "animated", "films"), (1, 2, 2), 0.5)


def test_a_record_inherits_its_tags_along_the_alignment():
    assert crf_record(SHOW, PLAY) == TaggedSentence(PLAY.words, ["O", "B-genre", "I-genre"])


def test_paraphrase_words_are_features_of_their_own():
    assert crf_features(3, [PLAY]) == [["paraphrase=O"], ["paraphrase=play"], ["paraphrase=films"]]
    found = svm_features(SHOW.tokens, gazetteer_of([SHOW]), [PLAY])
    assert {"show", "show cartoon", "dictionary=genre", "paraphrase=play"} <= found
    assert "play" not in found


def test_paraphrase_features_let_the_crf_tag_a_word_that_it_has_not_seen():
    def extra(word):
        return crf_features(1, [Paraphrase((word,), (0,), 0.5)])

    examples = [
        TaggedSentence(["cartoons"], ["B-genre"], extra("films")),
        TaggedSentence(["thanks"], ["O"], extra("cheers")),
    ]
    tagger = crf.train(examples * 10, Gazetteer())
    assert [tagger.tag(["xyz"], extra(word)) for word in ("films", "cheers")] == [
        ["B-genre"],
        ["O"],
    ]


def test_the_domain_is_chosen_first_and_the_next_one_if_it_is_out_of_scope():
    classifier = IntentClassifier(
        [
            IntentExample(frozenset({"song", "play"}), "music", "play song"),
            IntentExample(frozenset({"song", "buy"}), "music", "buy song"),
            IntentExample(frozenset({"film", "buy"}), "films", "buy film"),
        ]
    )
    asked = frozenset({"song", "buy"})
    assert [p.intent for p in classifier.predict(asked)] == ["buy song", "play song"]
    assert [p.intent for p in classifier.predict(asked, "buy film".__eq__)] == ["buy film"]


CAR = Entry("car", ("Can I borrow a car?",), "A")
BOOK = Entry("book", ("Can I borrow a book?",), "B")


def test_synonyms_are_a_dictionary():
    faq = Faq((BOOK, CAR), Vocabulary(synonyms=(("car", "company wheels"),)))
    match = build_matcher(faq, MatcherOptions("nlu")).match("Can I borrow company wheels?")
    assert match.candidates[0].entry is CAR


@needs_wordnet
@pytest.mark.parametrize("name", ["nlu-records", "nlu-features"])
def test_paraphrases_reach_a_word_that_the_faq_lacks(name):
    def found(name):
        candidates = (
            build_matcher(Faq((BOOK, CAR)), MatcherOptions(name)).match("vehicle").candidates
        )
        return [candidate.entry for candidate in candidates[:1]]

    assert (found("nlu"), found(name)) == ([], [CAR])


def test_a_topic_too_large_for_one_svm_is_split(monkeypatch):
    monkeypatch.setattr("bot.papers.nlu.matcher.MAX_INTENTS", 1)
    match = build_matcher(Faq((BOOK, CAR)), MatcherOptions("nlu")).match("borrow the car")
    assert [candidate.entry for candidate in match.candidates] == [CAR]
