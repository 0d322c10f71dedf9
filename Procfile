web: faqtotum serve
