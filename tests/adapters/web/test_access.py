from dataclasses import replace

from corpus import configuration
from corpus.changes.commits import Change


async def saved(page, **typed):
    return await (await page.press("Preview changes", **typed)).press("Save")


async def test_a_stale_editor_does_not_bring_an_audience_back(site):
    wide = replace(await site.entry("payday"), audiences=("public", "members"))
    await site.service.knowledge.commit(Change("me", "Open", (wide,), widens={"payday"}))
    first, second = [await site.open("/entry", id="payday") for _ in range(2)]
    await saved(first, audience=["members"])
    await saved(second, owner="Payroll")
    entry = await site.entry("payday")
    assert (entry.audiences, entry.owner) == (("members",), "Payroll")


async def test_two_curators_phrasings_and_paragraphs_are_all_kept(site):
    await saved(await site.open("/entry", id="payday"), questions="Pay?", answer="One.\n\nTwo.")
    first, second = [await site.open("/entry", id="payday") for _ in range(2)]
    await saved(first, questions="Pay?\nSalary?", answer="Uno.\n\nTwo.")
    await saved(second, questions="Pay?\nWages?", answer="One.\n\nDue.")
    entry = await site.entry("payday")
    assert (entry.phrasings, entry.answer) == (("Pay?", "Salary?", "Wages?"), "Uno.\n\nDue.")


async def test_ticking_managers_keeps_an_entry_to_them(site):
    await site.database.write(configuration.add_to_audience, "managers", "slack", "S1")
    typed = {"questions": "Bonus?", "answer": "20%.", "audience": ["members", "managers"]}
    await saved(await site.open("/entry/new"), **typed)
    assert (await site.entry("bonus")).audiences == ("managers",)

    page = await site.open("/entry", id="bonus")
    preview = await page.press("Preview changes", audience=["members", "managers"])
    assert preview.all("#consequences li") == [
        "Entry 'bonus' was only for managers, and opens to all members."
    ]
    await preview.press("Save")
    assert "For all members" in (await site.open("/entries", q="bonus")).text


async def test_the_api_widens_only_what_the_body_states(site):
    body = {"revision": 1, "questions": ["Bands?"], "answer": "A to G."}
    status, refusal = await site.call("PUT", "/api/entries/bands", body)
    assert (status, "opens to all members" in refusal["error"]) == (400, True)
    assert (await site.call("PUT", "/api/entries/party", body))[0] == 400
    for blank in (None, "", " "):
        assert (await site.call("PUT", "/api/entries/bands", body | {"audience": blank}))[0] == 400
        assert (await site.call("PUT", "/api/entries/party", body | {"status": blank}))[0] == 400

    status, entry = await site.call("PUT", "/api/entries/bands", body | {"audience": ["members"]})
    assert (status, "opens to all members" in entry["notes"][0]) == (200, True)
    assert (await site.call("PUT", "/api/entries/bands", entry))[0] == 200


async def test_the_api_settles_only_what_it_has_shown(site):
    await site.asked("Could you tell me if there is a sauna?")
    await site.call("GET", "/api/queue")
    await site.asked("is there a sauna", private=True)
    _, done = await site.call("POST", "/api/queue/1/answer", {"answer": "Yes."})
    assert (done["added"], done["unseen"]) == (["Could you tell me if there is a sauna?"], 1)


async def test_the_page_marks_a_private_wording_and_offers_no_title_from_it(site):
    await site.asked("is there a sauna for my bad back", private=True)
    queue = await site.open("/")
    assert "Private" in queue.all(".wordings .tag")
    assert (await queue.press("Write an answer")).value("questions") == ""


async def test_an_undo_that_widens_is_previewed_even_from_a_notice(site):
    done = await saved(await site.open("/entry", id="payday"), status="off")
    preview = await done.press("Undo")
    assert "was off, and opens to all members" in preview.text
    history = await preview.press("Undo")
    assert (await site.entry("payday")).status == "live"
    await (await history.press("Redo change 2")).press("Redo")
    assert (await site.entry("payday")).status == "off"
