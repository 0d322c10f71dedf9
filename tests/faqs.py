"""A small FAQ that uses every kind of entry."""

from corpus.faq.entries import PUBLIC, Entry, Faq, FollowUp, Slot, SlotValue, Status, Variant

OFFICES = (SlotValue("Berlin", "Musterweg 1."), SlotValue("Lisbon", "Rua Um 2.", ("Lisboa",)))

FAQ = Faq(
    (
        Entry("payday", ("When is payday?", "When do we get our salary?"), "On the 25th.", "pay"),
        Entry(
            "password",
            ("How do I reset my password?",),
            "Use the reset link.",
            "it",
            follow_ups=(FollowUp("locked", "Still locked out"),),
        ),
        Entry("locked", ("My account is still locked",), "Call the desk.", follow_up_only=True),
        Entry("gym-cost", ("What are the fees?", "Is there a gym?"), "Ten a month.", "gym"),
        Entry(
            "parking-cost", ("What are the fees?", "Where can I park?"), "Five a day.", "parking"
        ),
        Entry(
            "wifi",
            ("How do I join the wifi?",),
            "Join Guest.",
            audiences=(PUBLIC,),
            variants=(Variant("members", "Join Staff."),),
        ),
        Entry("bands", ("What are the salary bands?",), "A to F.", audiences=("managers",)),
        Entry(
            "address",
            ("What is the address of the {office} office?",),
            slot=Slot("office", OFFICES),
        ),
        Entry("party", ("When is the summer party?",), "In June.", status=Status.DRAFT),
    )
)
