import asyncio
from collections import Counter

import pytest

from signwire.messages import Draft, Word
from signwire_gateway.mailbox import FellBehindError, Mailbox
from tests.standins.words import word


def test_a_slow_client_keeps_its_words_and_only_the_newest_drafts():
    mailbox = Mailbox([Draft, Word], drops := Counter())
    mailbox.put(word("cat"))
    for seq in range(1000):
        mailbox.put(Draft(session="a", stream=1, seq=seq, time=0, text=""))
    taken = [asyncio.run(mailbox.take()) for _ in range(9)]
    assert (taken[0].text, taken[-1].seq, drops["slow client"]) == ("cat", 999, 992)


def test_a_client_that_would_lose_a_word_is_told_so():
    mailbox = Mailbox([Word], Counter())
    for _ in range(1000):
        mailbox.put(word("cat"))
    with pytest.raises(FellBehindError):
        asyncio.run(mailbox.take())
