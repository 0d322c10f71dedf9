ROWS = "q,a,audience\nBonus?,Ten percent,{}\nRaises?,In spring,{}\n"


async def test_the_preview_spells_out_access_and_offers_to_remove_lost_entries(site):
    form = await site.open("/files")
    first = ROWS.format("hr", "hr") + "Sauna?,In the cellar,"
    await (await form.press("Preview", file=("faq.csv", first.encode()))).press("Import")
    before = set((await site.service.knowledge.catalog()).stored)

    dry = await form.press("Preview", file=("faq (1).csv", ROWS.format("public", "").encode()))
    opened, held, missing = dry.all(".warn .wordings")[:3]
    assert opened == "Entry 'bonus' was only for hr, and opens to anyone, guests included."
    assert held.startswith("Entry 'raises' is a draft, because")
    assert missing == "sauna: Sauna?"
    await dry.press("Import", remove_missing="1")
    assert before - set((await site.service.knowledge.catalog()).stored) == {"sauna"}
