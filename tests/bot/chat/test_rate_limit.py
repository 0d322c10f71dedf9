from bot.chat.rate_limit import RateLimit, RateLimitResult


def test_a_flood_gets_one_notice_and_spares_others():
    limit = RateLimit(2)
    assert [limit.count("ada", str(second), second) for second in (0, 1, 2, 3, 4, 61)] == [
        RateLimitResult.WITHIN,
        RateLimitResult.WITHIN,
        RateLimitResult.JUST_OVER,
        RateLimitResult.OVER,
        RateLimitResult.OVER,
        RateLimitResult.WITHIN,
    ]
    assert limit.count("bo", "4", 4) is RateLimitResult.WITHIN


def test_a_backlog_is_no_flood():
    limit = RateLimit(2)
    assert {limit.count("ada", str(n), n * 60) for n in range(10)} == {RateLimitResult.WITHIN}


def test_a_message_that_is_retried_through_an_outage_counts_once():
    limit = RateLimit(2)
    assert {limit.count("ada", "1", 0) for _ in range(10)} == {RateLimitResult.WITHIN}
    assert limit.count("ada", "2", 0) is RateLimitResult.WITHIN
    assert {limit.count("ada", "3", 0) for _ in range(10)} == {RateLimitResult.JUST_OVER}
