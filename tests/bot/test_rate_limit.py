from bot.rate_limit import Allowance, RateLimit


def test_a_flood_gets_one_notice_and_spares_others():
    limit = RateLimit(2)
    assert [limit.count("ada", str(second), second) for second in (0, 1, 2, 3, 4, 61)] == [
        Allowance.WITHIN,
        Allowance.WITHIN,
        Allowance.JUST_OVER,
        Allowance.OVER,
        Allowance.OVER,
        Allowance.WITHIN,
    ]
    assert limit.count("bo", "4", 4) is Allowance.WITHIN


def test_a_backlog_is_no_flood():
    limit = RateLimit(2)
    assert {limit.count("ada", str(n), n * 60) for n in range(10)} == {Allowance.WITHIN}


def test_a_message_that_is_retried_through_an_outage_counts_once():
    limit = RateLimit(2)
    assert {limit.count("ada", "1", 0) for _ in range(10)} == {Allowance.WITHIN}
    assert limit.count("ada", "2", 0) is Allowance.WITHIN
    assert {limit.count("ada", "3", 0) for _ in range(10)} == {Allowance.JUST_OVER}
