import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from data_cleaning_env.tasks.merge.evidence import may_share_a_word, may_stand_for
from data_cleaning_env.tasks.merge.vocabulary import Vocabulary

WORDS = st.builds(str.__add__, st.sampled_from("ab"), st.text("abcde1", max_size=5))


@pytest.mark.parametrize(
    ("is_full", "is_match"), [(True, may_stand_for), (False, may_share_a_word)]
)
@settings(derandomize=True, max_examples=100, deadline=None)
@given(words=st.lists(WORDS, min_size=20, max_size=40, unique=True))
def test_it_finds_what_comparing_every_word_would(is_full, is_match, words):
    vocabulary = Vocabulary(is_full)
    for start in range(0, len(words), 10):
        for word in words[start : start + 10]:
            vocabulary.add(word)
        for written in words:
            expected = [word for word in words[: start + 10] if is_match(written, word)]
            assert sorted(vocabulary.matches(written)) == sorted(expected)
