from bot.rate_limit import Allowance, RateLimit


def test_a_flood_gets_one_notice_and_spares_others():
    limit = RateLimit(2)
    assert [limit.count("ada", second) for second in (0, 1, 2, 3, 4, 61)] == [
        Allowance.WITHIN,
        Allowance.WITHIN,
        Allowance.JUST_OVER,
        Allowance.OVER,
        Allowance.OVER,
        Allowance.WITHIN,
    ]
    assert limit.count("bo", 4) is Allowance.WITHIN


def test_a_backlog_is_no_flood():
    limit = RateLimit(2)
    assert {limit.count("ada", minute * 60) for minute in range(10)} == {Allowance.WITHIN}
