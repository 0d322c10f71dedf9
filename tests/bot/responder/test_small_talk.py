import pytest

from bot.responder.small_talk import SmallTalk, picked_position, recognise


@pytest.mark.parametrize(
    ("text", "talk"),
    [
        ("Hi there!", SmallTalk.GREETING),
        ("good morning :wave:", SmallTalk.GREETING),
        ("OK, thanks a lot 🙏", SmallTalk.THANKS),
        ("thanks, that was helpful!", SmallTalk.THANKS),
        ("Thank you for your help, bye", SmallTalk.THANKS),
        ("hello, anyone there?", SmallTalk.GREETING),
        ("ok", SmallTalk.PARTING),
        ("thanks for the reset link, but it expired", None),
        ("HELP", SmallTalk.HELP),
        ("No, that’s not it.", SmallTalk.REJECTION),
        ("forget me", SmallTalk.FORGET),
        ("hi, when is payday?", None),
        ("help with my VPN", None),
        ("forget it", None),
        ("I forget my password", None),
        ("no wifi", None),
        ("🙂", None),
    ],
)
def test_only_a_whole_message_is_small_talk(text, talk):
    assert recognise(text) is talk


@pytest.mark.parametrize(
    ("text", "position"),
    [
        ("2", 1),
        ("#1.", 0),
        ("the second one", 1),
        ("Option three please", 2),
        ("the last one", 2),
        ("3rd", 2),
        ("one", 0),
        ("4", None),
        ("0", None),
        ("+1", None),
        ("no one", None),
        ("no. 2", 1),
        ("2 monitors", None),
    ],
)
def test_typed_picks_among_three(text, position):
    assert picked_position(text, 3) == position
