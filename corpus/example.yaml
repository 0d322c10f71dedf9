# The FAQ of a made-up company. `faqtotum demo` and `faqtotum import --example` load it.
#
# Conversations to try:
#   How do I get a monitor? / how long does it take? / and a laptop?
#   When is the gym open? / and on weekends? / how much is it?
#   What is the address of the Berlin office? / and Lisbon? / what about Tokyo?
#   Who approves it?  (alone, then after a question on conferences)

synonyms:
  - [Compass, people portal, HR system]
  - [Ledger, expenses app]
  - [PTO, time off, vacation, holiday]

non_questions:
  - lunch anyone?
  - standup in five minutes

entries:
  # Equipment: each question exists for several things, so either half of it can carry over.
  - id: monitor-get
    topic: equipment
    questions:
      - How do I get a monitor?
      - Can I have a second screen?
      - I need an external display
    answer: |
      Pick one in the [equipment shop](https://it.example.com/shop). Any screen up to **27 inches** needs no approval.
    follow_ups:
      - monitor-delivery: Delivery time
  - id: monitor-delivery
    topic: equipment
    questions:
      - How long does a monitor take to arrive?
      - When will my screen be delivered?
    answer: Monitors arrive within **three working days**, at your desk or your home.
  - id: laptop-get
    topic: equipment
    questions:
      - How do I get a laptop?
      - Can I replace my old computer?
      - My notebook is slow and I would like a new one
    answer: |
      You can have a new laptop every **30 months**, or sooner if IT cannot repair yours.

      1. Choose a model in the [equipment shop](https://it.example.com/shop).
      2. Hand in the old one within two weeks of getting the new.
  - id: laptop-delivery
    topic: equipment
    questions:
      - How long does a laptop take to arrive?
      - When will my new computer be delivered?
    answer: About **two weeks**, since IT sets up each laptop before it ships.
  - id: laptop-repair
    topic: equipment
    questions:
      - How do I get my laptop repaired?
      - My laptop is broken
      - I spilled coffee on my computer
    answer: |
      Switch it off and bring it to the IT desk, or open a [repair ticket](https://it.example.com/repair) for a courier. You get a spare the same day.
  - id: equipment-return
    topic: equipment
    questions:
      - How do I return equipment that I no longer need?
      - Where do I hand in an old monitor or laptop?
    answer: Leave it at the IT desk, or print a [prepaid label](https://it.example.com/returns).

  # Access: guided follow-ups, one of which cannot be reached in any other way.
  - id: vpn-connect
    topic: access
    questions:
      - How do I connect to the VPN?
      - How can I reach internal sites from home?
      - Where do I download the VPN client?
    answer: |
      1. Install the client from [the software page](https://it.example.com/vpn).
      2. Enter `vpn.example.com` as the server.
      3. Sign in with your work account.
    follow_ups:
      - vpn-trouble: It does not work
      - vpn-phone: On a phone
  - id: vpn-trouble
    topic: access
    follow_up_only: true
    questions:
      - It does not work
      - I still cannot connect
      - I get an error
    answer: |
      Quit the client, check that your clock is right, and try again. If that fails, send the output of `vpn diagnose` to [the IT desk](https://it.example.com/help).
  - id: vpn-phone
    topic: access
    questions:
      - Can I use the VPN on my phone?
      - Is there a mobile VPN app?
    answer: Yes, once the phone is [enrolled](https://it.example.com/enrol). The app then installs itself.
  - id: password-forgotten
    topic: access
    questions:
      - I forgot my password
      - How can I set a new password?
      - I cannot sign in to my work account
    answer: Set a new one at [id.example.com/reset](https://id.example.com/reset). Have your security key ready.
  - id: security-key
    topic: access
    questions:
      - What do I do if I lose my security key?
      - My security key is missing
    answer: |
      Revoke it at once under [Devices](https://id.example.com/devices), signing in with a backup code. The IT desk has new keys.
  - id: phishing
    topic: access
    questions:
      - How do I report a suspicious email?
      - I think I clicked on a phishing link
    answer: |
      Press **Report phishing** in your mail app. If you typed your password anywhere, change it now and tell [the security team](https://security.example.com).
  - id: software
    topic: access
    questions:
      - How do I get a software licence?
      - Can the company pay for an app that I need?
    answer: Ask for it in the [software catalogue](https://it.example.com/software). Most are granted within a day.

  # "Who approves it?" belongs to three topics. The conversation picks between them.
  - id: vacation-book
    topic: time off
    questions:
      - How do I book vacation?
      - I want to take a week off
      - Where do I enter my time off?
    answer: Open **Time off** in [Compass](https://compass.example.com) and pick the dates, two weeks ahead if you can.
    follow_ups:
      - vacation-days: My allowance
      - vacation-approval: Approval
  - id: vacation-days
    topic: time off
    questions:
      - How many vacation days do employees get?
      - What is my holiday allowance?
    answer: "**28 days** a year, and one more for every three years with us. Compass shows your balance."
  - id: vacation-interns
    topic: time off
    questions:
      - How many vacation days do interns get?
      - Do interns have paid time off?
    answer: Interns get **two days** for each month of the internship.
  - id: vacation-contractors
    topic: time off
    questions:
      - How many vacation days do contractors get?
      - Do freelancers have paid time off?
    answer: Contractors have no paid vacation. Agree days away with your project lead, and do not bill them.
  - id: vacation-approval
    topic: time off
    questions:
      - Who approves my vacation?
      - Who approves it?
    answer: Your team lead, within three working days. After that, Compass approves it by itself.
  - id: vacation-cancel
    topic: time off
    questions:
      - How do I cancel a vacation that I booked?
      - Can I move my time off to other dates?
    answer: Open the request in Compass and choose **Withdraw**. The days go straight back to your balance.
  - id: sick-note
    topic: time off
    questions:
      - When do I need a doctor's note?
      - I am ill and cannot work today
    answer: |
      Rest, and mark the day as sick in Compass. You need a doctor's note from the **fourth day** in a row.

  - id: conference-attend
    topic: learning
    questions:
      - Can I attend a conference?
      - Does the company pay for conference tickets?
    answer: |
      Yes, one a year, with ticket and travel paid. Fill in the [conference form](https://learn.example.com/conference) before you buy anything.
  - id: conference-approval
    topic: learning
    questions:
      - Who approves a conference?
      - Who approves it?
    answer: Your head of department. Requests are decided every Monday.
  - id: language-classes
    topic: learning
    questions:
      - Are there language classes?
      - I would like to learn German or Portuguese
    answer: Free classes start each January and September. [Sign up here](https://learn.example.com/languages).
  - id: books
    topic: learning
    questions:
      - Can I buy books for work?
      - Will the company pay for a technical book?
    answer: Yes, up to **€200** a year, without asking. Claim them in Ledger under *Learning*.

  - id: expense-claim
    topic: expenses
    questions:
      - How do I claim an expense?
      - I paid for something myself and want the money back
      - Where do I upload receipts?
    answer: Photograph the receipt in [Ledger](https://ledger.example.com) and choose a category.
  - id: expense-approval
    topic: expenses
    questions:
      - Who approves my expenses?
      - Who approves it?
    answer: Up to €500, your team lead. Above that, the finance team as well.
  - id: expense-payout
    topic: expenses
    questions:
      - How long does it take to get expenses paid back?
      - When will I be reimbursed?
    answer: The money reaches your account within **ten days** of approval.
  - id: expense-receipt
    topic: expenses
    questions:
      - Can I claim an expense without a receipt?
      - I lost the receipt
    answer: Up to €25, yes. Above that, attach your bank statement and tick **Receipt missing**.
  - id: company-card
    topic: expenses
    questions:
      - How do I get a company credit card?
      - Can I have a corporate card?
    answer: If you travel at least four times a year, apply under **Cards** in Ledger.

  - id: gym-hours
    topic: gym
    questions:
      - When is the gym open?
      - What are the gym's hours on weekdays?
    answer: Monday to Friday, **6:00 to 22:00**.
  - id: gym-weekend
    topic: gym
    questions:
      - When is the gym open on weekends?
      - Can I use the gym on Saturdays or Sundays?
    answer: Saturdays **9:00 to 14:00**. It is closed on Sundays.
  - id: gym-price
    topic: gym
    questions:
      - How much does the gym cost?
      - Is the fitness room free?
    answer: "**€15** a month, taken from your salary. The first month is free."
  - id: gym-join
    topic: gym
    questions:
      - How do I join the gym?
      - Where do I sign up for the fitness room?
    answer: Book a short [introduction](https://office.example.com/gym). Your door pass works from then on.

  - id: parking-permit
    topic: parking
    questions:
      - How do I get a parking permit?
      - Can I leave my car in the garage?
    answer: Register your number plate on the [parking page](https://office.example.com/parking).
  - id: parking-price
    topic: parking
    questions:
      - How much does parking cost?
      - What is the fee for the garage?
      - What is the price of a parking permit?
    answer: "**€4** a day or **€55** a month. Charging an electric car is included."

  # Slots: one entry, with an answer for each value.
  - id: office-address
    topic: offices
    audience: public
    questions:
      - What is the address of the {office} office?
      - Where is the office in {office}?
      - How do I get to the {office} office?
    slot:
      name: office
      values:
        Berlin:
          aliases: [HQ, headquarters]
          answer: Beispielstraße 12, 10115 Berlin ([map](https://maps.example.com/berlin)).
        Lisbon:
          aliases: [Lisboa]
          answer: Rua do Exemplo 48, 1100-148 Lisbon ([map](https://maps.example.com/lisbon)).
        New York:
          aliases: [NYC, Manhattan]
          answer: 200 Example Avenue, 9th floor, New York ([map](https://maps.example.com/new-york)).
  - id: office-reception
    topic: offices
    audience: public
    questions:
      - When is reception open in the {office} office?
      - What are the {office} front desk's hours?
    slot:
      name: office
      values:
        Berlin:
          aliases: [HQ, headquarters]
          answer: Weekdays, **8:00 to 18:00**.
        Lisbon:
          aliases: [Lisboa]
          answer: Weekdays, **9:00 to 19:00**.
        New York:
          aliases: [NYC, Manhattan]
          answer: Weekdays, **8:30 to 17:00**.
  - id: visitors
    topic: offices
    questions:
      - How do I register a visitor?
      - Can I bring a guest to the office?
    answer: Add them to the [visitor list](https://office.example.com/visitors) by the day before, and meet them at reception.
  - id: dogs
    topic: offices
    questions:
      - Can I bring my dog to work?
      - Are pets allowed in the office?
    answer: Calm dogs are welcome on the ground floor. Keep them out of the kitchen.

  - id: jobs
    topic: company
    audience: public
    questions:
      - Where can I see open positions?
      - Are you hiring?
      - How do I apply for a job?
    answer: Every open role is on [example.com/jobs](https://example.com/jobs).
  - id: referral
    topic: company
    questions:
      - Is there a bonus for referring a friend?
      - How do I recommend someone for a job?
    answer: Yes, **€1,500** once they pass probation. Enter them under **Referrals** in Compass before they apply.
  - id: press
    topic: company
    audience: public
    questions:
      - Who handles press enquiries?
      - Where can I download the company logo?
    answer: Write to press@example.com. Logos and photos are in the [press kit](https://example.com/press).
